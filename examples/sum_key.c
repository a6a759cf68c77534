// Sums one top-level key over the records on stdin, with the installed parser; see nd(3).
//
//     cc -O2 $(pkg-config --cflags ndutils) sum_key.c -o sum_key
//     ./sum_key age <people.ndjson
#include <stdio.h>

#include <nd/number.h>
#include <nd/parser.h>

enum { LONGEST_LINE = 1 << 20 };

static char text[LONGEST_LINE + ND_PADDING];
static char decoded_key[LONGEST_LINE];

static bool is_key(struct nd_text raw, struct nd_text wanted) {
    char *end = nd_unescape(decoded_key, raw, NULL);
    return nd_text_equal((struct nd_text){decoded_key, (size_t)(end - decoded_key)}, wanted);
}

// Passes one record, and returns its number under `key`, or 0.
static double number_in_record(struct nd_cursor *cursor, struct nd_text key) {
    double found = 0;
    if (nd_type_of(*nd_here(*cursor)) != ND_OBJECT) {
        nd_value(cursor);
    } else if (nd_enter(cursor)) {
        do {
            bool wanted = is_key(nd_key(cursor), key);
            struct nd_text value = nd_value(cursor);
            if (wanted && nd_type_of(value.data[0]) == ND_NUMBER) {
                struct nd_number number = nd_number_read(value.data, value.size);
                found = nd_number_double(&number);
            }
        } while (nd_next(cursor));
    }
    return found;
}

// Returns what went wrong, or NULL. Counts the good lines in *lines.
static const char *sum_input(struct nd_parser *parser, struct nd_text key, double *sum,
                             size_t *lines) {
    size_t held = 0;
    while (!feof(stdin)) {
        held += fread(text + held, 1, LONGEST_LINE - held, stdin);
        if (ferror(stdin))
            return "cannot read the input";
        if (feof(stdin))
            text[held++] = '\n';
        size_t whole = nd_whole_lines(text, held);
        if (whole == 0)
            return "the line is longer than 1 MiB";

        struct nd_error error = nd_scan_lines(parser, text, whole);
        *lines += parser->scan.lines;
        if (error.code != ND_OK)
            return nd_message(error.code);
        if (!nd_make_index(parser))
            return nd_message(ND_NO_MEMORY);
        for (struct nd_cursor cursor = nd_start(&parser->index); nd_more(&parser->index, cursor);)
            *sum += number_in_record(&cursor, key);

        held -= whole;
        memmove(text, text + whole, held);
    }
    return NULL;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: sum_key KEY <FILE\n", stderr);
        return 2;
    }
    struct nd_parser parser;
    struct nd_options options = {.layout = ND_LINES, .job = ND_INDEX, .depth = 1};
    double sum = 0;
    size_t lines = 0;
    nd_open(&parser, nd_find_kernel(NULL), options);
    const char *fault =
        sum_input(&parser, (struct nd_text){argv[1], strlen(argv[1])}, &sum, &lines);
    nd_close(&parser);
    if (fault) {
        fprintf(stderr, "sum_key: line %zu: %s\n", lines + 1, fault);
        return 1;
    }
    printf("%.15g\n", sum);
    return fclose(stdout) != 0;
}
