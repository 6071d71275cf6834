/* Prints this core's f32 multiply-adds a second, in billions, on vectors of BYTES. */
#include <stdio.h>
#include <time.h>

typedef float lanes __attribute__((vector_size(BYTES)));
enum { CHAINS = 12, ROUNDS = 200000000 };

int main(void) {
    volatile float seed = 0.999f;
    lanes factor = (lanes){0} + seed, term = 1 - factor, chains[CHAINS];
    for (int chain = 0; chain < CHAINS; chain++) chains[chain] = factor * (float)chain;
    clock_t began = clock();
    for (long round = 0; round < ROUNDS; round++) {
#pragma GCC unroll 12
        for (int chain = 0; chain < CHAINS; chain++) chains[chain] = chains[chain] * factor + term;
    }
    for (int chain = 0; chain < CHAINS; chain++) seed += chains[chain][0];
    printf("%f\n", 1e-9 * BYTES / sizeof(float) * CHAINS * ROUNDS / ((double)(clock() - began) / CLOCKS_PER_SEC));
}
