// gz [-d]: gzip or gunzip from stdin to stdout, for systems that have zlib and no gzip.
#include <stdio.h>

#if HAVE_ZLIB
#include <zlib.h>

int main(int argc, char **argv) {
    static char piece[65536];
    (void)argv;
    gzFile file = argc > 1 ? gzdopen(0, "rb") : gzdopen(1, "wb");
    if (argc > 1) {
        for (int got = 0; (got = gzread(file, piece, sizeof piece)) > 0;)
            fwrite(piece, 1, (size_t)got, stdout);
    } else {
        for (size_t got = 0; (got = fread(piece, 1, sizeof piece, stdin)) > 0;)
            gzwrite(file, piece, (unsigned)got);
    }
    return gzclose(file) != Z_OK;
}
#else
int main(void) {
    fputs("gz: built without zlib\n", stderr);
    return 2;
}
#endif
