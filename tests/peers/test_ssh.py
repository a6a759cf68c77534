"""GNU parallel as the engine past one machine, against two sshd on loopback."""

import json
import shutil
import socket
import subprocess

from scratch import ScratchCase

# The recipe in ndutils(7).
COUNT_ON_BOTH = (
    "parallel --sshlogin 1/one,1/two --transferfile {} --cleanup ndstats --json ::: shards/*.gz"
)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Ssh(ScratchCase):
    def setUp(self):
        super().setUp()
        self.shell("""set -e
            ssh-keygen -q -t ed25519 -N '' -f host_key
            ssh-keygen -q -t ed25519 -N '' -f user_key
            echo "server $(cat host_key.pub)" >known_hosts
            mkdir shards
            ndsplit -z -l 15 -o shards/ "$ROOT/examples/people.ndjson" """)
        self.env["PARALLEL_SSH"] = f"ssh -F {self.folder}/ssh_config"

    def start_host(self, name, path):
        """A login lands in a folder of the host's own, so the shards must really be copied."""
        home, port = self.folder / name, free_port()
        home.mkdir()
        (home / "sshd_config").write_text(f"""
            ListenAddress 127.0.0.1:{port}
            HostKey {self.folder}/host_key
            AuthorizedKeysFile {self.folder}/user_key.pub
            AuthenticationMethods publickey
            PidFile none
            StrictModes no
            SetEnv HOME={home} PATH={path}
            ForceCommand cd && eval "$SSH_ORIGINAL_COMMAND"
            """)
        with (self.folder / "ssh_config").open("a") as config:
            config.write(f"""
                Host {name}
                HostName 127.0.0.1
                Port {port}
                HostKeyAlias server
                UserKnownHostsFile {self.folder}/known_hosts
                IdentityFile {self.folder}/user_key
                IdentitiesOnly yes
                IdentityAgent none
                KexAlgorithms curve25519-sha256
                BatchMode yes
                """)
        sshd = shutil.which("sshd") or "/usr/sbin/sshd"
        command = [sshd, "-D", "-e", "-f", home / "sshd_config"]
        server = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
        self.addCleanup(server.communicate)
        self.addCleanup(server.terminate)
        self.assertIn("Server listening", server.stderr.readline())

    def start_both(self):
        self.start_host("one", self.env["PATH"])
        self.start_host("two", self.env["PATH"])

    def path_rows(self, command):
        rows = map(json.loads, self.shell(command).splitlines())
        return {row["path"]: (row["present"], row["null"]) for row in rows if row["kind"] == "path"}

    def test_the_merged_report_equals_a_local_run(self):
        self.start_both()
        self.env["PARALLEL"] = "--joblog jobs"
        remote = self.path_rows(f"{COUNT_ON_BOTH} | ndstats --merge --json")
        self.assertEqual(remote, self.path_rows("ndstats --json shards/*.gz"))
        self.assertEqual(remote["id"], (60, 0))
        self.assertEqual(self.shell("cut -f 2 jobs | sort -u").split(), ["Host", "one", "two"])
        self.assertEqual(self.shell("find one two -name '*.gz'"), "")

    def test_a_job_that_fails_on_its_shard_fails_the_merge(self):
        self.start_both()
        self.shell("truncate -s -4 shards/000002.ndjson.gz")
        self.assertEqual(self.attempt(f"{COUNT_ON_BOTH} >reports").returncode, 1)
        merge = self.attempt("ndstats --merge reports")
        self.assertEqual((merge.returncode, merge.stdout), (1, ""))
        self.assertIn("000002.ndjson.gz", merge.stderr)

    def test_a_job_that_never_starts_fails_parallel(self):
        self.start_host("one", self.env["PATH"])
        self.start_host("two", "/usr/bin:/bin")
        done = self.attempt(f"{COUNT_ON_BOTH} >reports && ndstats --merge reports")
        self.assertNotEqual(done.returncode, 0)
        self.assertEqual(done.stdout, "")
        self.assertIn("ndstats: command not found", done.stderr)
