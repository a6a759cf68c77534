// What an engineer would write on simdjson for each job: one thread, input mapped, no copies.
//   simdjson_peer validate|strip|stats FILE      simdjson_peer pick FILE KEY...
// Build against conda-forge's simdjson 4:  g++ -O3 -march=native -std=c++20 ... -lsimdjson
// pick uses On-Demand, which does not check the values it skips; the others check everything.
#include <fcntl.h>
#include <simdjson.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

using namespace simdjson;
using type = dom::element_type;

static builder::string_builder out(1 << 21);

// No record may be longer than this. Small is fastest; SIMDJSON_BATCH raises it for long records.
static const size_t batch = getenv("SIMDJSON_BATCH") ? atol(getenv("SIMDJSON_BATCH")) : 1 << 18;

static void flush(size_t above) {
  if (out.size() <= above) return;
  std::string_view text = out.view();
  fwrite(text.data(), 1, text.size(), stdout);
  out.clear();
}

// Maps the file over a slightly longer anonymous region, which supplies simdjson's padding.
static std::string_view map_padded(const char *path) {
  int fd = open(path, O_RDONLY);
  struct stat st;
  if (fd < 0 || fstat(fd, &st)) perror(path), exit(2);
  void *base = mmap(nullptr, st.st_size + 8192, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mmap(base, st.st_size, PROT_READ, MAP_PRIVATE | MAP_FIXED | MAP_POPULATE, fd, 0);
  return {static_cast<char *>(base), size_t(st.st_size)};
}

static void strip(dom::element value) {
  bool first = true;
  switch (value.type()) {
    case type::OBJECT:
      out.append('{');
      for (auto [key, member] : dom::object(value)) {
        if (member.is_null()) continue;
        if (!std::exchange(first, false)) out.append(',');
        out.escape_and_append_with_quotes(key);
        out.append(':');
        strip(member);
      }
      return out.append('}');
    case type::ARRAY:
      out.append('[');
      for (dom::element item : dom::array(value)) {
        if (!std::exchange(first, false)) out.append(',');
        strip(item);
      }
      return out.append(']');
    case type::STRING: return out.escape_and_append_with_quotes(std::string_view(value));
    case type::INT64: return out.append(int64_t(value));
    case type::UINT64: return out.append(uint64_t(value));
    case type::DOUBLE: return out.append(double(value));
    case type::BOOL: return out.append(bool(value));
    default: return out.append_null();
  }
}

struct Field {
  std::string name;
  uint64_t present = 0, null = 0, empty = 0;
  double min = 1e308, max = -1e308, sum = 0;
  std::unordered_map<std::string_view, std::unique_ptr<Field>> children;

  Field &child(std::string_view key) {
    if (auto found = children.find(key); found != children.end()) return *found->second;
    auto fresh = std::make_unique<Field>();
    fresh->name = key;
    return *(children[fresh->name] = std::move(fresh));
  }

  void add(dom::element value) {
    present++;
    if (value.is_null()) {
      null++;
    } else if (value.is_string()) {
      empty += std::string_view(value).empty();
    } else if (value.is_number()) {
      double x = double(value);
      min = std::min(min, x), max = std::max(max, x), sum += x;
    } else if (value.is_object()) {
      empty += dom::object(value).size() == 0;
      for (auto [key, member] : dom::object(value)) child(key).add(member);
    } else if (value.is_array()) {
      empty += dom::array(value).size() == 0;
      Field &items = child("[]");
      for (dom::element item : dom::array(value)) items.add(item);
    }
  }

  void print(const std::string &path) const {
    printf("%s\t%lu\t%lu\t%lu\t%g\t%g\t%g\n", path.c_str(), present, null, empty, min, max, sum);
    for (auto &[key, field] : children) field->print(path + "." + field->name);
  }
};

static void pick(std::string_view input, const std::vector<std::string_view> &keys) {
  ondemand::parser parser;
  parser.threaded = false;
  ondemand::document_stream records = parser.iterate_many(input.data(), input.size(), batch);
  for (auto record : records) {
    ondemand::object object = record.get_object();
    char before = '{';
    for (std::string_view key : keys) {
      out.append(std::exchange(before, ','));
      out.escape_and_append_with_quotes(key);
      out.append(':');
      ondemand::value value;
      if (object[key].get(value)) out.append_null();
      else out.append_raw(std::string_view(value.raw_json()));
    }
    out.append_raw("}\n");
    flush(1 << 18);
  }
}

int main(int argc, char **argv) {
  if (argc < 3) return fputs("usage: simdjson_peer validate|strip|stats|pick FILE [KEY...]\n", stderr), 2;
  std::string job = argv[1];
  std::string_view input = map_padded(argv[2]);
  if (job == "pick") return pick(input, {argv + 3, argv + argc}), flush(0), 0;

  bool strips = job == "strip", counts = job == "stats";
  Field root;
  size_t total = 0;
  dom::parser parser;
  parser.threaded = false;
  dom::document_stream records = parser.parse_many(input.data(), input.size(), batch);
  for (dom::element record : records) {
    total++;
    if (strips) strip(record), out.append('\n'), flush(1 << 18);
    if (counts) root.add(record);
  }
  flush(0);
  if (counts) root.print("");
  if (!strips) printf("%zu records\n", total);
}
