package io.podledger.e2e.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.podledger.e2e.support.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** One run of the load generator, on the same cores as the server. */
record Wrk(double requestsPerSecond, double p50Millis, double p99Millis) {
    static Wrk run(String url, String luaPath, int connections, int seconds) throws IOException {
        Path script = Files.writeString(Shell.directory("wrk").resolve("paths.lua"), """
                request = function() return wrk.format(nil, %s) end
                done = function(summary, latency)
                  print("RESULT", summary.requests / summary.duration * 1e6, latency:percentile(50) / 1e3, latency:percentile(99) / 1e3)
                end""".formatted(luaPath));
        String output = Shell.run(
                        "",
                        List.of(
                                "wrk",
                                "-t1",
                                "-c" + connections,
                                "-d" + seconds,
                                "--timeout",
                                "10",
                                "-s",
                                script.toString(),
                                url))
                .output();
        assertThat(output).doesNotContain("Non-2xx", "Socket errors");
        String[] result = output.substring(output.indexOf("RESULT")).split("\\s+", -1);
        return new Wrk(Double.parseDouble(result[1]), Double.parseDouble(result[2]), Double.parseDouble(result[3]));
    }
}
