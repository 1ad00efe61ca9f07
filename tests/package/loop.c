/* A plain loop, for each way to install elemtune-loops. */
#include <math.h>
#include <stdio.h>

int main(int argc, char **argv) {
    static float y[1000];
    for (int i = 0; i < 1000; i++)
        y[i] = expf((float)(i * argc) / 1000);
    printf("%s: %.5f\n", argv[0], y[500]);
}
