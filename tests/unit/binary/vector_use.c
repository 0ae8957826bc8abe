#include "binary/x86/vector_use.h"

#include "binary/flow_graph.h"
#include "unit.h"

#define BYTES(text) (const guint8 *)(text), sizeof(text) - 1

UNIT_TEST(each_kind_of_instruction_is_counted_as_defined) {
    const struct {
        const guint8 *bytes;
        guint8 length;
        double ratio, length_use; /* with 512-bit registers */
    } CASES[] = {
        {BYTES("\xf2\x0f\x58\xc1"), 0, 12.5},          /* addsd %xmm1, %xmm0 */
        {BYTES("\xc5\xf2\x58\xc2"), 0, 6.25},          /* vaddss %xmm2, %xmm1, %xmm0 */
        {BYTES("\x62\xa1\xf7\x00\x58\xc2"), 0, 12.5},  /* vaddsd %xmm18, %xmm17, %xmm16 */
        {BYTES("\x62\xe2\xf5\x00\xb9\x00"), 0, 12.5},  /* vfmadd231sd (%rax), %xmm17, %xmm16 */
        {BYTES("\x62\xe1\xff\x08\x10\x00"), 0, 12.5},  /* vmovsd (%rax), %xmm16 */
        {BYTES("\xc5\xf3\x2a\xc0"), 0, 6.25},          /* vcvtsi2sd %eax, %xmm1, %xmm0 */
        {BYTES("\x66\x0f\x16\x00"), 0, 12.5},          /* movhpd (%rax), %xmm0 */
        {BYTES("\x03\x07"), 0, 6.25},                  /* add (%rdi), %eax */
        {BYTES("\xde\xc1"), 0, 12.5},                  /* faddp */
        {BYTES("\x66\x0f\x58\xc1"), 100, 25},          /* addpd %xmm1, %xmm0 */
        {BYTES("\xc5\xfd\x10\x00"), 100, 50},          /* vmovupd (%rax), %ymm0 */
        {BYTES("\xc5\xf5\xfe\xc2"), 100, 50},          /* vpaddd %ymm2, %ymm1, %ymm0 */
        {BYTES("\xc4\xe2\xf5\x93\x04\xd0"), 100, 50},  /* vgatherqpd %ymm1, (%rax,%ymm2,8), %ymm0 */
        {BYTES("\x62\xf1\xf5\x58\x58\x00"), 100, 100}, /* vaddpd (%rax){1to8}, %zmm1, %zmm0 */
        {BYTES("\x66\x0f\x28\xc1"), 0, MISSING},       /* movapd %xmm1, %xmm0 */
        {BYTES("\x66\x0f\xef\xc0"), 0, MISSING},       /* pxor %xmm0, %xmm0 */
        {BYTES("\x0f\x29\x04\x24"), 0, MISSING},       /* movaps %xmm0, (%rsp) */
        {BYTES("\x48\x8d\x04\x37"), 0, MISSING},       /* lea (%rdi,%rsi), %rax */
        {BYTES("\x0f\x1f\x40\x00"), 0, MISSING},       /* nopl 0(%rax) */
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Run) run = run_new();
        g_autoptr(GArray) instructions = g_array_new(FALSE, FALSE, sizeof(Instruction));
        g_autoptr(GArray) all = index_list_new();
        g_array_append_vals(instructions, &(Instruction){.bytes = CASES[i].bytes, .length = CASES[i].length},
                            1);
        g_array_append_vals(all, &(guint){0}, 1);
        Row *loop = run_add_loop(run, NULL, "", 1);
        measure_vector_use(loop, &(Code){.instructions = instructions}, all, 512);
        g_test_message("case %zu", i);
        assert_near(row_get(loop, METRIC_VECTORIZATION_RATIO), CASES[i].ratio);
        assert_near(known_or(row_get(loop, METRIC_VECTOR_LENGTH_USE), -1), known_or(CASES[i].length_use, -1));
    }
}
