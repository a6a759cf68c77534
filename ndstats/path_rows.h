// Going through the paths of a survey in the order of a report: each path before those below it,
// and members as they first appeared.
#ifndef NDSTATS_PATH_ROWS_H
#define NDSTATS_PATH_ROWS_H

#include "survey.h"

struct path_row {
    struct nd_text path;
    const struct figures *figures;
    uint64_t missing;
    bool keyed;        // it is a member of the tree with a key of its own
    uint64_t position; // if so
};

struct row_visitor {
    void (*visit)(const struct path_row *row, void *context);
    void *context;
    const struct survey *survey;
    struct buffer path;
};

static inline void visit_below(struct row_visitor *visitor, const struct path_node *node);

static inline void visit_child(struct row_visitor *visitor, const struct path_node *child,
                               struct step step, struct path_row row) {
    size_t parent_size = visitor->path.size;
    append_step(&visitor->path, &step, parent_size == 0);
    row.path = buffer_text(&visitor->path);
    row.figures = &child->figures;
    visitor->visit(&row, visitor->context);
    visit_below(visitor, child);
    visitor->path.size = parent_size;
}

static inline void visit_below(struct row_visitor *visitor, const struct path_node *node) {
    for (uint32_t i = 0; i < node->keys.count; i++) {
        const struct path_node *member = node->members[i];
        uint64_t holders = figures_present(&member->figures) - member->figures.repeats;
        visit_child(visitor, member, (struct step){STEP_KEY, set_text(&node->keys, i), 0},
                    (struct path_row){.missing = node->figures.types[ND_OBJECT] - holders,
                                      .keyed = true,
                                      .position = visitor->survey->merged ? member->position : i});
    }
    if (node->star)
        visit_child(visitor, node->star, (struct step){.kind = STEP_MEMBERS},
                    (struct path_row){.missing = node->figures.empty_objects});
    if (node->elements)
        visit_child(visitor, node->elements, (struct step){.kind = STEP_ELEMENTS},
                    (struct path_row){0});
}

static inline void visit_path_rows(const struct survey *survey,
                                   void (*visit)(const struct path_row *row, void *context),
                                   void *context) {
    for (uint32_t i = 0; i < field_count(survey); i++) {
        const struct chosen_field *field = &survey->fields[i];
        struct path_row row = {.path = set_text(&survey->request.fields.names, i),
                               .figures = &field->figures,
                               .missing = field->missing};
        if (figures_present(&field->figures) > 0)
            visit(&row, context);
    }
    if (field_count(survey) > 0)
        return;

    // Where all records are objects, a row for them would only repeat the summary.
    const struct figures *records = &survey->tree.root->figures;
    if (records->types[ND_OBJECT] < figures_present(records))
        visit(&(struct path_row){.path = {".", 1}, .figures = records}, context);
    struct row_visitor visitor = {.visit = visit, .context = context, .survey = survey};
    visit_below(&visitor, survey->tree.root);
    buffer_free(&visitor.path);
}

#endif
