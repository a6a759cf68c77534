// inflate_peer FILE
// Inflates one gzip member with zlib and does nothing else, so it bounds any tool built on zlib.
#include <stdio.h>
#include <zlib.h>

enum { GZIP_WINDOW = 16 + MAX_WBITS };

int main(int argc, char **argv) {
    static unsigned char in[1 << 17], out[1 << 18];
    FILE *file = argc == 2 ? fopen(argv[1], "rb") : NULL;
    if (!file) {
        fputs("usage: inflate_peer FILE\n", stderr);
        return 2;
    }
    z_stream stream = {0};
    int status = inflateInit2(&stream, GZIP_WINDOW);
    while (status == Z_OK) {
        if (stream.avail_in == 0) {
            stream.next_in = in;
            stream.avail_in = (uInt)fread(in, 1, sizeof in, file);
        }
        stream.next_out = out;
        stream.avail_out = sizeof out;
        status = inflate(&stream, Z_NO_FLUSH);
    }
    printf("%lu bytes\n", stream.total_out);
    fclose(file);
    return status != Z_STREAM_END;
}
