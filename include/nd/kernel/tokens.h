// The first pass: finds the tokens in a step of text, and checks the spelling of each.

// What one step leaves for the next. The streams are the histories of those that are shifted.
struct nd_tokens {
    nd_bits bad;
    nd_bits scalar, null, word_end, minus, point, lead_zero;
    nd_bits t, f, e, sign;
    nd_bits backslash, u;
    nd_bits lead, lead3, lead4, narrow_low, narrow_high;
    unsigned string_carry, backslash_carry, fraction_carry, exponent_carry;
    unsigned utf8_lately, escapes_lately, hex_lately, booleans_lately, exponents_lately;
};

// Continuation bytes must stand exactly where lead bytes call for them. After four of the leads
// they have only part of their range, which rules out overlong forms (E0, F0), surrogates (ED) and
// code points past U+10FFFF (F4).
ND_INLINE void nd_check_utf8(struct nd_tokens *tokens, const nd_bits planes[8]) {
    nd_bits lead = nd_pair(planes + 6, 3);
    nd_bits lead3 = lead & planes[5]; // of three bytes or more
    nd_bits lead4 = lead3 & planes[4];
    nd_bits before4 = nd_words_before(lead4, &tokens->lead4);
    nd_bits called_for = nd_shift(lead, &tokens->lead) |
                         nd_shift_in(lead3, nd_words_before(lead3, &tokens->lead3), 2) |
                         nd_shift_in(lead4, before4, 3);
    tokens->bad |= called_for ^ nd_pair(planes + 6, 2);

    nd_bits c0_or_c1 = lead & nd_nibble(planes + 2, 0) & ~planes[1];
    nd_bits past_f4 = lead4 & (planes[3] | (planes[2] & (planes[1] | planes[0])));
    tokens->bad |= c0_or_c1 | past_f4;

    nd_bits upper_part = planes[5] | (planes[4] & nd_shift_in(lead4, before4, 1));
    tokens->bad |= nd_shift(lead3 & nd_nibble(planes, 0), &tokens->narrow_high) & ~upper_part;
    tokens->bad |=
        nd_shift(nd_is(planes, 0xed) | nd_is(planes, 0xf4), &tokens->narrow_low) & upper_part;
}

// Returns the escaped bytes: every second one from the start of a run of backslashes. Those are
// the odd places for a run that starts on an even one, and the other way round.
ND_INLINE nd_bits nd_check_escapes(struct nd_tokens *tokens, const nd_bits planes[8]) {
    nd_bits odd = (nd_bits){0} + 0xaaaaaaaaaaaaaaaa;
    nd_bits backslash = nd_is(planes, '\\');
    nd_bits after = nd_shift(backslash, &tokens->backslash);
    nd_bits odd_runs =
        nd_add(backslash & ~after & odd, backslash, &tokens->backslash_carry) ^ backslash;
    nd_bits escaped = after & (odd ^ odd_runs);

    nd_bits u = escaped & nd_is(planes, 'u');
    tokens->bad |= escaped & ~(u | backslash | nd_is(planes, '"') | nd_is(planes, '/') |
                               nd_is(planes, 'b') | nd_is(planes, 'f') | nd_is(planes, 'n') |
                               nd_is(planes, 'r') | nd_is(planes, 't'));
    if (nd_lately(u, &tokens->hex_lately)) {
        nd_bits before = nd_words_before(u, &tokens->u);
        nd_bits digits = nd_shift_in(u, before, 1) | nd_shift_in(u, before, 2) |
                         nd_shift_in(u, before, 3) | nd_shift_in(u, before, 4);
        tokens->bad |= digits & ~nd_hex_digits(planes);
    }
    return escaped;
}

// Returns the bytes of true and false, and adds the last of each to `ends`.
ND_INLINE nd_bits nd_check_booleans(struct nd_tokens *tokens, const nd_bits planes[8], nd_bits t,
                                    nd_bits f, nd_bits *ends) {
    nd_bits before_t = nd_words_before(t, &tokens->t);
    nd_bits before_f = nd_words_before(f, &tokens->f);
    nd_bits r = nd_shift_in(t, before_t, 1);
    nd_bits u = nd_shift_in(t, before_t, 2);
    nd_bits a = nd_shift_in(f, before_f, 1);
    nd_bits l = nd_shift_in(f, before_f, 2);
    nd_bits s = nd_shift_in(f, before_f, 3);
    nd_bits e = nd_shift_in(t, before_t, 3) | nd_shift_in(f, before_f, 4);
    tokens->bad |= (r & ~nd_is(planes, 'r')) | (u & ~nd_is(planes, 'u')) |
                   (a & ~nd_is(planes, 'a')) | (l & ~nd_is(planes, 'l')) |
                   (s & ~nd_is(planes, 's')) | (e & ~nd_is(planes, 'e'));
    *ends |= e;
    return t | r | u | f | a | l | s | e;
}

// Returns the bytes of null, true and false.
ND_INLINE nd_bits nd_check_words(struct nd_tokens *tokens, const nd_bits planes[8], nd_bits scalar,
                                 nd_bits start) {
    nd_bits n = start & nd_is(planes, 'n');
    nd_bits before = nd_words_before(n, &tokens->null);
    nd_bits u = nd_shift_in(n, before, 1);
    nd_bits ends = nd_shift_in(n, before, 3);
    nd_bits l = nd_shift_in(n, before, 2) | ends;
    tokens->bad |= (u & ~nd_is(planes, 'u')) | (l & ~nd_is(planes, 'l'));

    nd_bits words = n | u | l;
    nd_bits t = start & nd_is(planes, 't');
    nd_bits f = start & nd_is(planes, 'f');
    if (nd_lately(t | f, &tokens->booleans_lately))
        words |= nd_check_booleans(tokens, planes, t, f, &ends);
    tokens->bad |= nd_shift(ends, &tokens->word_end) & scalar;
    return words;
}

// `others` are the bytes of numbers that are no digit, point or leading minus.
ND_INLINE void nd_check_exponents(struct nd_tokens *tokens, const nd_bits planes[8], nd_bits others,
                                  nd_bits start) {
    nd_bits digit = nd_digits(planes);
    nd_bits e = others & ~start & (nd_is(planes, 'e') | nd_is(planes, 'E'));
    nd_bits after_e = nd_shift(e, &tokens->e);
    nd_bits sign = after_e & (nd_is(planes, '+') | nd_is(planes, '-'));
    tokens->bad |= others & ~(e | sign);
    tokens->bad |= ((after_e & ~sign) | nd_shift(sign, &tokens->sign)) & ~digit;
    tokens->bad |=
        nd_next_after(e, digit | sign, &tokens->exponent_carry) & (e | nd_is(planes, '.'));
}

ND_INLINE void nd_check_numbers(struct nd_tokens *tokens, const nd_bits planes[8], nd_bits number,
                                nd_bits start) {
    nd_bits digit = nd_digits(planes);
    nd_bits minus = start & nd_is(planes, '-');
    nd_bits point = number & ~start & nd_is(planes, '.');
    nd_bits after_minus = nd_shift(minus, &tokens->minus);
    nd_bits lead_zero = (start | after_minus) & nd_is(planes, '0');
    tokens->bad |= (after_minus | nd_shift(point, &tokens->point)) & ~digit;
    tokens->bad |= nd_shift(lead_zero, &tokens->lead_zero) & digit;
    tokens->bad |= nd_next_after(point, digit, &tokens->fraction_carry) & point;

    nd_bits others = number & ~(digit | minus | point);
    if (nd_lately(others, &tokens->exponents_lately))
        nd_check_exponents(tokens, planes, others, start);
}

// Fills the step at word `w` of the batch. Whatever is outside strings and is no mark or white
// space counts as a scalar, so stray bytes fail as numbers.
ND_INLINE void nd_find_tokens(struct nd_tokens *tokens, const char *text, struct nd_batch *batch,
                              size_t w) {
    nd_bits planes[8];
    nd_transpose(text, planes);
    tokens->bad = (nd_bits){0};
    if (nd_lately(planes[7], &tokens->utf8_lately))
        nd_check_utf8(tokens, planes);
    nd_bits escaped = {0};
    if (nd_lately(nd_is(planes, '\\'), &tokens->escapes_lately))
        escaped = nd_check_escapes(tokens, planes);

    nd_bits quote = nd_is(planes, '"') & ~escaped;
    nd_bits string = nd_prefix_xor(quote, &tokens->string_carry);
    tokens->bad |= string & nd_pair(planes + 6, 0) & ~planes[5]; // control characters

    nd_bits newline = nd_is(planes, '\n');
    nd_bits space = (nd_is(planes, ' ') | nd_is(planes, '\t') | nd_is(planes, '\r')) & ~string;
    nd_bits comma = nd_is(planes, ',') & ~string;
    nd_bits colon = nd_is(planes, ':') & ~string;
    nd_bits bracket = nd_pair(planes + 6, 1) & nd_pair(planes + 3, 3) & planes[0] &
                      (planes[1] ^ planes[2]) & ~string; // 5B, 5D, 7B, 7D
    nd_bits scalar = ~(string | quote | newline | space | comma | colon | bracket);
    nd_bits start = scalar & ~nd_shift(scalar, &tokens->scalar);
    nd_store(batch->quote + w, quote);
    nd_store(batch->string + w, string);
    nd_store(batch->escaped + w, escaped);
    nd_store(batch->space + w, space);
    nd_store(batch->newline + w, newline);
    nd_store(batch->comma + w, comma);
    nd_store(batch->colon + w, colon);
    nd_store(batch->bracket + w, bracket);
    nd_store(batch->open + w, planes[1]);
    nd_store(batch->curly + w, planes[5]);
    nd_store(batch->scalar + w, scalar);
    nd_store(batch->start + w, start);
    nd_store(batch->null + w, start & nd_is(planes, 'n'));

    nd_bits words = nd_check_words(tokens, planes, scalar, start);
    nd_check_numbers(tokens, planes, scalar & ~words, start);
    nd_store(batch->bad + w, tokens->bad);
}
