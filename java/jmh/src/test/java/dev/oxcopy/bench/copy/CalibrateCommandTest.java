package dev.oxcopy.bench.copy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.oxcopy.bench.report.Result;
import dev.oxcopy.bench.report.Result.Row;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CalibrateCommandTest {
  @ParameterizedTest
  @CsvSource({
    "0.5 0.9 1.5 2.0, 3m",
    "1.5 0.8 1.0 2.0, 4m",
    "1.2 1.0 1.0 1.2, 1m",
    "1.0 1.0 1.02 1.0, never",
    "2.0 2.0 2.0 0.9, never"
  })
  void aCrossoverIsAClearGainWithNoLossAboveIt(String gains, String expected) {
    List<Row> rows =
        IntStream.range(0, 4)
            .mapToObj(i -> Map.of("size", i + 1 + "m", "gain", gains.split(" ")[i]))
            .map(parameters -> new Row(parameters, List.of()))
            .toList();
    Result result = new Result(1, "", "", "", null, List.of(), rows);
    assertThat(
            CalibrateCommand.crossover(
                result, row -> Double.parseDouble(row.parameters().get("gain"))))
        .isEqualTo(expected);
  }
}
