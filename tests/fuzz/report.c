// Reports: any lines are refused or merged, and what is merged can be written and read again.
#include "ndstats/json_report.h"
#include "ndstats/merge.h"
#include "ndstats/text_report.h"

enum { MOST_BYTES = 8192 };

// Returns whether the lines, which are padded, were whole reports.
static bool merge_lines(struct survey *survey, struct nd_text lines) {
    struct report_reader reader = {.take = merge_row, .context = survey};
    struct nd_parser parser;
    nd_open(&parser, nd_find_kernel(NULL), report_parsing);
    bool good =
        nd_scan_lines(&parser, lines.data, lines.size).code == ND_OK && nd_make_index(&parser);
    for (struct nd_cursor at = nd_start(&parser.index); good && nd_more(&parser.index, at);
         nd_value(&at))
        good = !report_read_line(&reader, at);
    good = good && !report_read_end(&reader);
    finish_merging(survey);
    nd_close(&parser);
    report_reader_free(&reader);
    return good;
}

static void check_writing(const struct survey *survey) {
    static struct survey again;
    write_json_report(survey);
    // A larger report has been written out in part.
    bool in_buffer = strncmp(output.buffer.data, "{\"kind\":\"summary\"", 17) == 0;
    again = (struct survey){0};
    if (in_buffer && !merge_lines(&again, buffer_text(&output.buffer)))
        abort();
    survey_free(&again);
    write_text_report(survey, USUAL_LIMIT);
    output.buffer.size = output.ended = 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static struct survey survey;
    struct buffer lines = {0};
    buffer_append(&lines, data, size < MOST_BYTES ? size : MOST_BYTES);
    buffer_append_byte(&lines, '\n');
    survey = (struct survey){0};
    if (merge_lines(&survey, buffer_text(&lines)))
        check_writing(&survey);
    survey_free(&survey);
    buffer_free(&lines);
    return 0;
}
