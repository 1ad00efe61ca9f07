/* v_gather_row by plain loads and a transposition, which is quicker than gather instructions.
 * A part is 16 bytes of a register, and the ISA gives:
 *
 *     load_row_parts(table, first)    part p from table + first[p ROW_LENGTH]
 *     INTERLEAVE_LOW, INTERLEAVE_HIGH the low or high halves of each part of two registers
 */
#pragma once

#define LANES_GATHER_ROWS 1

/* Once for doubles, or twice for floats, this transposes each part of ROW_LENGTH registers. */
LANE_FN void interleave_registers(vreal *registers) {
    vreal mixed[ROW_LENGTH];
    UNROLLED for (int i = 0; i < ROW_LENGTH; i += 2) {
        mixed[i] = INTERLEAVE_LOW(registers[i / 2], registers[(i + ROW_LENGTH) / 2]);
        mixed[i + 1] = INTERLEAVE_HIGH(registers[i / 2], registers[(i + ROW_LENGTH) / 2]);
    }
    UNROLLED for (int i = 0; i < ROW_LENGTH; i++) registers[i] = mixed[i];
}

LANE_FN void v_gather_row(const real *table, vbits first, vreal *row) {
    /* Moves out of a vector are scarce, so each carries 64 bits. */
    uint64_t words[REGISTER_BYTES / 8];
    b_store(words, first);
    ubits firsts[LANES];
    UNROLLED for (int i = 0; i < LANES; i++) {
        firsts[i] = BY_WIDTH((ubits)(words[i / 2] >> i % 2 * 32), words[i]);
    }
    UNROLLED for (int i = 0; i < ROW_LENGTH; i++) row[i] = load_row_parts(table, firsts + i);
    UNROLLED for (int n = 1; n < ROW_LENGTH; n *= 2) interleave_registers(row);
}
