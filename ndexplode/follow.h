// Following the paths through a document that comes in pieces, which may end anywhere.
//
// The parser marks each bracket, comma and colon down to the depth of the longest path. So the
// text is a row of tokens (a key, a leaf or nothing), each ended by such a separator, and an item
// at that depth is one token however large it is.
#ifndef NDEXPLODE_FOLLOW_H
#define NDEXPLODE_FOLLOW_H

#include "capture.h"
#include "missing.h"

// An open container.
struct frame {
    path_set inward; // the paths that go on into it
    path_set ending; // those that end at it, and so want its text
    path_set scopes;
    bool is_array;
    bool has_content;
    uint64_t index;
    struct capture capture;
};

static struct {
    struct document *document;
    struct frame frames[MAX_PATH_STEPS + 1];
    size_t depth;         // the number of open frames, and the depth of the next value
    path_set next;        // the paths that lead to the next value
    size_t skipped;       // containers open within the last frame, which no path enters
    struct capture token; // the one that the last piece ended in
    struct buffer scratch;
} follow;

// Notes that a value starts, and returns the paths that lead to it.
static inline path_set begin_value(char first) {
    path_set paths = follow.next;
    if (follow.depth == 0)
        paths = paths_at_document(first);
    else
        follow.frames[follow.depth - 1].has_content = true;
    if (paths & missing.unmatched)
        reach_value(paths & missing.unmatched, follow.depth, first);
    follow.next = 0;
    return paths;
}

static inline void deliver(path_set paths, const struct value *value) {
    if (paths & keeps.sought)
        settle_keeps(paths, value->text);
    for (paths &= plan.items; paths; paths &= paths - 1)
        write_item(first_of(paths), value);
}

static inline void expect_element(const struct frame *array) {
    follow.next = paths_at_element(array->inward, follow.depth - 1, array->index);
}

static inline void open_container(size_t at) {
    char opener = follow.document->parser.index.text[at];
    const struct level *level = &plan.levels[follow.depth];
    path_set paths = begin_value(opener);
    struct frame *frame = &follow.frames[follow.depth++];
    frame->inward = paths & ~level->ending;
    frame->ending = paths & level->ending;
    frame->scopes = paths & level->scopes;
    frame->is_array = opener == '[';
    frame->has_content = false;
    frame->index = 0;
    frame->capture.from = at;
    if (frame->scopes)
        open_scopes(frame->scopes);
    if (frame->is_array)
        expect_element(frame);
}

static inline void close_container(size_t at) {
    struct frame *frame = &follow.frames[--follow.depth];
    follow.next = 0;
    if (!frame->has_content)
        reach_empty(frame->inward & missing.unmatched, follow.depth, frame->is_array);
    if (frame->ending) {
        struct value value = capture_finish(&frame->capture, follow.document, at + 1);
        deliver(frame->ending, &value);
        capture_clear(&frame->capture);
    }
    if (frame->scopes)
        close_scopes(frame->scopes);
}

static inline void take_key(struct nd_text key) {
    path_set paths = follow.frames[follow.depth - 1].inward;
    if (paths & missing.unmatched)
        reach_key(paths & missing.unmatched, follow.depth - 1, key);
    follow.next = paths_at_member(paths, follow.depth - 1, key);
}

// Takes the token that lies from `from` to `to` in the present piece.
static inline void take_token(size_t from, size_t to, bool is_key) {
    const struct nd_index *index = &follow.document->parser.index;
    if (is_key) {
        struct nd_text key = {index->text + from + 1, to - from - 2};
        take_key(index->escaped_keys ? padded_decoded(key, &follow.scratch) : key);
    } else if (to > from) {
        path_set ending = begin_value(index->text[from]) & plan.levels[follow.depth].ending;
        if (ending) {
            struct value value = value_in_piece(follow.document, from, to);
            deliver(ending, &value);
        }
    }
}

// Whether a path ends at the token that is being gathered. That is only asked of a leaf.
static inline bool token_is_wanted(void) {
    path_set paths = follow.depth > 0 ? follow.next : plan.items;
    return paths & plan.levels[follow.depth].ending & (plan.items | keeps.sought);
}

// Gathers a token up to `to`. Of one that is not wanted, only as much is held as could be a key of
// a path, or of the list in a message. No escape stands for less than a sixth of its size.
static inline void gather_token(size_t to) {
    struct capture *token = &follow.token;
    size_t room = 6 * (plan.longest_key + LONGEST_LISTED_KEY + 2) - token->earlier.size;
    size_t size = to - token->from;
    if (token_is_wanted())
        capture_extend(token, follow.document, to);
    else
        buffer_append(&token->earlier, follow.document->parser.index.text + token->from,
                      size < room ? size : room);
    token->from = 0;
}

// Takes a token that began in an earlier piece, and has been gathered.
static inline void take_gathered_token(bool is_key) {
    struct capture *token = &follow.token;
    struct value value = {buffer_text(&token->earlier), token->offset, token->end};
    if (is_key) {
        memset(buffer_reserve(&token->earlier, 0), '0', ND_PADDING); // a cut escape reads this
        take_key(decoded(nd_unquoted(buffer_text(&token->earlier)), &follow.scratch));
    } else {
        deliver(begin_value(value.text.data[0]) & plan.levels[follow.depth].ending, &value);
    }
    capture_clear(token);
}

// Returns the mark after the end of the last frame, or `end` if the piece does not hold that.
static inline const uint32_t *skip_content(const uint32_t *mark, const uint32_t *end) {
    const char *text = follow.document->parser.index.text;
    size_t skipped = follow.skipped;
    for (; mark < end; mark++) {
        char c = text[*mark - 1];
        if (nd_is_closer(c) && skipped == 0)
            break;
        skipped += (size_t)nd_is_opener(c) - nd_is_closer(c);
    }
    follow.skipped = skipped;
    return mark;
}

// Whether the elements from here on are plain lines, which differ from the text only in its commas.
static inline bool elements_are_lines(void) {
    return !envelope.used && follow.depth == plan.depth && follow.next &&
           follow.next == plan.levels[follow.depth - 1].by_step[STEP_ELEMENTS] &&
           !(follow.next & missing.unmatched) &&
           follow.document->parser.index.size <= settings.max_record;
}

// Writes the elements that follow `mark` and end in a comma. Returns the mark after the last.
static inline const uint32_t *write_elements(const uint32_t *mark, const uint32_t *end) {
    const char *text = follow.document->parser.index.text;
    const uint32_t *last = mark;
    while (last + 1 < end && text[last[1] - 1] == ',')
        last++;
    uint32_t start = *mark;
    char *lines = buffer_reserve(&output.buffer, *last - start);
    memcpy(lines, text + start, *last - start);
    while (mark < last)
        lines[*++mark - 1 - start] = '\n';
    output.buffer.size += *last - start;
    output_end_record();
    return last;
}

static inline bool is_skipping(void) {
    return follow.depth > 0 && !follow.frames[follow.depth - 1].inward;
}

// Carries what is unfinished over to the next piece. The last token starts at `from`.
static inline void end_piece(size_t from) {
    size_t size = follow.document->parser.index.size;
    for (size_t depth = 0; depth < follow.depth; depth++)
        if (follow.frames[depth].ending)
            capture_extend(&follow.frames[depth].capture, follow.document, size);
    if (is_skipping())
        return;
    follow.token.from = from;
    gather_token(size);
    if (follow.token.earlier.size > 0 && document_after_value(follow.document, follow.depth))
        take_gathered_token(false);
}

// Acts on the separator before `mark`. Returns the last mark that it has dealt with.
static inline const uint32_t *take_separator(const uint32_t *mark, const uint32_t *end) {
    char separator = follow.document->parser.index.text[*mark - 1];
    if (separator == ',') {
        struct frame *frame = &follow.frames[follow.depth - 1];
        if (!frame->is_array)
            return mark;
        frame->index++;
        expect_element(frame);
        return elements_are_lines() ? write_elements(mark, end) : mark;
    }
    if (nd_is_opener(separator))
        open_container(*mark - 1);
    else if (nd_is_closer(separator))
        close_container(*mark - 1);
    return mark;
}

static inline void follow_piece(struct document *document) {
    const struct nd_index *index = &document->parser.index;
    const char *text = index->text;
    const uint32_t *end = index->marks + index->mark_count;
    size_t from = 0;
    follow.document = document;
    for (const uint32_t *mark = index->marks + 1; mark < end; mark++) {
        if (is_skipping()) {
            mark = skip_content(mark, end);
            if (mark == end)
                break;
        } else if (follow.token.earlier.size > 0) {
            gather_token(*mark - 1);
            take_gathered_token(text[*mark - 1] == ':');
        } else {
            take_token(from, *mark - 1, text[*mark - 1] == ':');
        }
        mark = take_separator(mark, end);
        // Between documents there is no separator, so the first byte of a scalar is marked instead.
        from = *mark - (follow.depth == 0 && !nd_is_closer(text[*mark - 1]));
    }
    end_piece(from);
}

// At the end of an input, or at a fault: takes the last token if it is a whole leaf. A number may
// have been cut, unless white space came after it.
static inline void follow_end(const struct document *document) {
    struct nd_text token = buffer_text(&follow.token.earlier);
    if (token.size == 0)
        return;
    bool may_be_cut = nd_type_of(token.data[0]) == ND_NUMBER && !document->fault_after_space;
    if (document->input.status == EXIT_SUCCESS ||
        (token_is_wanted() && !may_be_cut &&
         nd_check_all(ND_DOCUMENT, token.data, token.size).code == ND_OK))
        take_gathered_token(false);
}

#endif
