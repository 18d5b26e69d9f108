package dev.oxcopy.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.File;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OptionsTest {
  @Test
  void optionsAddUp() {
    Options options = new Options("copies=a.B$C,report=r-%p.txt,copies=*");
    assertThat(options.copies()).containsExactly("a.B$C", "*");
    assertThat(options.reports())
        .containsExactly(new File("r-" + ProcessHandle.current().pid() + ".txt").getAbsoluteFile());
    assertThat(new Options("without=newString").leavesOut("new String")).isTrue();
    assertThat(options.unwritableReport()).isNull();
    assertThat(new Options("report=absent/report.txt").unwritableReport()).hasName("report.txt");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Wait",
        "wait=true",
        "copies",
        "copies=",
        "copies=java/nio/*",
        "copies=java.nio.",
        "copies=a;b",
        "report",
        "report=",
        "report=."
      })
  void aBadOptionIsNamed(String option) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new Options("wait," + option))
        .withMessageContaining(option);
  }
}
