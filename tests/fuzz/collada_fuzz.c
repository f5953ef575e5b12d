// Reads a Collada file, bare or zipped.
#include "tests/fuzz/model_input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return fuzz_read_model(FUZZ_FILES "/input.dae", data, size);
}
