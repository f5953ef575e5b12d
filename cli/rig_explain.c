// What `grouser rig --explain` says: the hypotheses, their evidence and their scores.
#include "cli/rig_report.h"

#include "cli/output.h"
#include "formats/json.h"

#include <stdio.h>

static json_t *describe_points(float points) { return gr_json_float(roundf(100.0f * points) / 100.0f); }

static json_t *describe_tally(const gr_tally *tally) {
    if (tally->clues.count == 0) {
        return json_null();
    }
    json_t *evidence = json_array();
    for (uint32_t i = 0; i < tally->clues.count; i++) {
        gr_clue clue = tally->clues.items[i];
        json_array_append_new(
            evidence, json_pack("{ss so}", "name", clue.name, "points", describe_points(clue.points)));
    }
    return json_pack("{so so}", "score", describe_points(tally->score), "evidence", evidence);
}

json_t *cli_describe_reasoning(const gr_reasoning *reasoning) {
    json_t *observations = json_array();
    for (uint32_t i = 0; i < reasoning->observations.count; i++) {
        json_array_append_new(observations, gr_json_text(reasoning->observations.items[i]));
    }
    json_t *hypotheses = json_array();
    for (uint32_t i = 0; i < reasoning->hypotheses.count; i++) {
        const gr_told_hypothesis *told = &reasoning->hypotheses.items[i];
        json_t *each =
            json_pack("{so so}", "claim", gr_json_text(told->claim), "outcome", gr_json_text(told->outcome));
        json_object_update_new(each, describe_tally(&told->evidence));
        json_array_append_new(hypotheses, each);
    }
    return json_pack("{so so so so so so}", "observations", observations, "hypotheses", hypotheses, "front",
                     describe_tally(&reasoning->front), "rigid", describe_tally(&reasoning->rigid), "turret",
                     describe_tally(&reasoning->turret), "gun", describe_tally(&reasoning->gun));
}

static void print_tally(const char *title, const json_t *tally) {
    if (!json_is_object(tally)) {
        return;
    }
    printf("\n%s%6.1f  %s%s\n", cli_paint(CLI_BOLD), json_number_value(json_object_get(tally, "score")),
           title, cli_paint(CLI_PLAIN));
    const json_t *evidence = json_object_get(tally, "evidence");
    for (size_t i = 0; i < json_array_size(evidence); i++) {
        const json_t *clue = json_array_get(evidence, i);
        printf("      %+6.1f  %s\n", json_number_value(json_object_get(clue, "points")),
               json_string_value(json_object_get(clue, "name")));
    }
}

void cli_print_reasoning(cli *context, const json_t *input) {
    const json_t *explanation = json_object_get(input, "explanation");
    if (!json_is_object(explanation)) {
        return;
    }
    printf("\n%s:\n", cli_printable(context, json_string_value(json_object_get(input, "input"))));
    const json_t *observations = json_object_get(explanation, "observations");
    for (size_t i = 0; i < json_array_size(observations); i++) {
        printf("  %s\n", json_string_value(json_array_get(observations, i)));
    }
    const json_t *hypotheses = json_object_get(explanation, "hypotheses");
    printf("  %s\n", json_array_size(hypotheses) > 0
                         ? "each hypothesis has its score and its evidence; that there are no tracks scores 0"
                         : "there is no hypothesis, since nothing has a track's outline");
    for (size_t i = 0; i < json_array_size(hypotheses); i++) {
        const json_t *each = json_array_get(hypotheses, i);
        const char *title = gr_arena_format(context->arena, "hypothesis %zu: %s (%s)", i + 1,
                                            json_string_value(json_object_get(each, "claim")),
                                            json_string_value(json_object_get(each, "outcome")));
        print_tally(cli_printable(context, title), each);
    }
    print_tally("the front, against the other end", json_object_get(explanation, "front"));
    print_tally("a rigid undercarriage, against springs", json_object_get(explanation, "rigid"));
    print_tally("the likeliest turret, against none", json_object_get(explanation, "turret"));
    print_tally("the likeliest gun, against none", json_object_get(explanation, "gun"));
}
