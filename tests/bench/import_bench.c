// Builds a torus of a million triangles from OBJ, beside Assimp's import alone. Each runs in a process of its
// own, whose processor time and peak memory count. An argument gives another number of triangles.
// Then builds one ragged face, and one of ten times the corners.
#include <assimp/cimport.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { RUNS = 2, FEW_CORNERS = 6400 };

static const double MAX_TIME = 2.0;
static const double MAX_MEMORY = 1.5;
static const double MAX_GROWTH = 15.0;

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

static bool write_face(const char *path, int corners) {
    FILE *file = fopen(path, "w");
    if (!file) {
        return false;
    }
    unsigned noise = 1;
    for (int i = 0; i < corners; i++) {
        noise = noise * 1664525u + 1013904223u;
        double reach = 10.0 + (noise >> 16) % 90;
        fprintf(file, "v %f %f 0\n", reach * cos(2.0 * M_PI * i / corners),
                reach * sin(2.0 * M_PI * i / corners));
    }
    for (int i = 0; i < corners; i++) {
        fprintf(file, "%s %d", i ? "" : "f", i + 1);
    }
    return fclose(file) == 0;
}

// Keeps the best of the runs in `best`.
static bool measure(bool peer, cost *best) {
    pid_t child = fork();
    if (child == 0 && peer) {
        _exit(aiImportFile("model.obj", 0) ? 0 : 1);
    } else if (child == 0) {
        execl(GROUSER_PROGRAM, "grouser", "build", "model.obj", "-o", "model.gpack", "--no-cache",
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
    cost faces[2] = {peer, peer};
    bool ran = write_torus("model.obj", 2 * sides, sides);
    for (int run = 0; ran && run < RUNS; run++) {
        ran = measure(true, &peer) && measure(false, &ours);
    }
    for (int run = 0; ran && run < 2 * RUNS; run++) {
        ran = write_face("model.obj", run % 2 ? 10 * FEW_CORNERS : FEW_CORNERS) &&
              measure(false, &faces[run % 2]);
    }
    unlink("model.obj");
    unlink("model.gpack");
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
    printf("a face of %d corners takes %.1f times as long as one of %d (target: at most %.0f)\n",
           10 * FEW_CORNERS, faces[1].seconds / faces[0].seconds, FEW_CORNERS, MAX_GROWTH);
    return 0;
}
