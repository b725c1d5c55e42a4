#include <stdio.h>

#include "scale.h"

int main(void) {
    return fwrite(scale_shader, sizeof scale_shader, 1, stdout) != 1;
}
