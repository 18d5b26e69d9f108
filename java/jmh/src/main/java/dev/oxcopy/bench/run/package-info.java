/** Runs tables: forks, warm-up, paired measurement, controls and JIT verdicts. */
@NullMarked
package dev.oxcopy.bench.run;

import org.jspecify.annotations.NullMarked;
