#include "base/sentence.h"

#include "unit.h"

UNIT_TEST(a_sentence_is_its_text_and_its_parts) {
    g_autoptr(Sentence) sentence = sentence_new();
    sentence_say(sentence, "{} {} ", RUN_PART("a {} %s", 3), TEXT_PART("loses"));
    sentence_printf(sentence, "%s ", "time in");
    sentence_say(sentence, "{} ({}).", (SentencePart){PART_ROW, "f", .key = "c1"}, CHANGE_PART("+2 s", 2));
    g_autoptr(cJSON) object = cJSON_CreateObject();
    json_add_sentence(object, "answer", sentence);
    g_autofree char *json = cJSON_PrintUnformatted(object);
    g_assert_cmpstr(g_strdelimit(json, "\"", '\''), ==,
                    "{'answer':'a {} %s loses time in f (+2 s).','answer_parts':["
                    "{'kind':'run','text':'a {} %s','run':3},{'kind':'text','text':' loses time in '},"
                    "{'kind':'row','text':'f','key':'c1'},{'kind':'text','text':' ('},"
                    "{'kind':'figure','text':'+2 s','tone':'slower'},{'kind':'text','text':').'}]}");
}
