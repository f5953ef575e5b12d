// Builds a torus of a million triangles from OBJ, beside Assimp's import alone. Each runs in a process of its
// own, whose processor time and peak memory count. An argument gives another number of triangles.
#include <assimp/cimport.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { RUNS = 2 };

static const double MAX_TIME = 2.0;
static const double MAX_MEMORY = 1.5;

typedef struct cost {
    double seconds, megabytes;
} cost;

static bool write_torus(const char *path, int rings, int sides) {
    FILE *file = fopen(path, "w");
    if (!file) {
        return false;
    }
    for (int ring = 0; ring <= rings; ring++) {
        for (int side = 0; side <= sides; side++) {
            double around = 2.0 * M_PI * (ring % rings) / rings;
            double across = 2.0 * M_PI * (side % sides) / sides;
            double reach = 3.0 + cos(across);
            fprintf(file, "v %f %f %f\nvt %f %f\nvn %.4f %.4f %.4f\n", reach * cos(around), sin(across),
                    reach * sin(around), (double)ring / rings, (double)side / sides,
                    cos(across) * cos(around), sin(across), cos(across) * sin(around));
        }
    }
    for (int cell = 0; cell < rings * sides; cell++) {
        int a = cell / sides * (sides + 1) + cell % sides + 1;
        const int corners[] = {a, a + 1, a + sides + 2, a, a + sides + 2, a + sides + 1};
        for (int i = 0; i < 6; i++) {
            fprintf(file, "%s %d/%d/%d%s", i % 3 ? "" : "f", corners[i], corners[i], corners[i],
                    i % 3 == 2 ? "\n" : "");
        }
    }
    return fclose(file) == 0;
}

// Keeps the best of the runs in `best`.
static bool measure(bool peer, cost *best) {
    pid_t child = fork();
    if (child == 0 && peer) {
        _exit(aiImportFile("torus.obj", 0) ? 0 : 1);
    } else if (child == 0) {
        execl(GROUSER_PROGRAM, "grouser", "build", "torus.obj", "-o", "torus.gpack", "--no-cache",
              (char *)NULL);
        _exit(1);
    }
    int status;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) < 0 || status != 0) {
        return false;
    }
    double seconds = (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                     1e-6 * (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
    *best = (cost){fmin(best->seconds, seconds), fmin(best->megabytes, (double)usage.ru_maxrss / 1024.0)};
    return true;
}

int main(int count, char **arguments) {
    int sides = (int)(0.5 * sqrt(count > 1 ? strtod(arguments[1], NULL) : 1e6));
    char folder[] = "/tmp/grouser-bench-XXXXXX";
    if (sides < 3 || !mkdtemp(folder) || chdir(folder) != 0) {
        fputs("usage: import_bench [TRIANGLES], with room in /tmp\n", stderr);
        return 2;
    }
    cost peer = {HUGE_VAL, HUGE_VAL};
    cost ours = peer;
    bool ran = write_torus("torus.obj", 2 * sides, sides);
    for (int run = 0; ran && run < RUNS; run++) {
        ran = measure(true, &peer) && measure(false, &ours);
    }
    unlink("torus.obj");
    unlink("torus.gpack");
    rmdir(folder);
    if (!ran) {
        fputs("import_bench: a run failed; build the grouser program first\n", stderr);
        return 1;
    }
    printf("an OBJ of %d triangles\n", 4 * sides * sides);
    printf("  Assimp's import alone  %6.2f s %6.0f MB\n", peer.seconds, peer.megabytes);
    printf("  grouser build          %6.2f s %6.0f MB\n", ours.seconds, ours.megabytes);
    printf("  ratio                  %6.2f   %6.2f    (targets: at most %.1f and %.1f)\n",
           ours.seconds / peer.seconds, ours.megabytes / peer.megabytes, MAX_TIME, MAX_MEMORY);
    return 0;
}
