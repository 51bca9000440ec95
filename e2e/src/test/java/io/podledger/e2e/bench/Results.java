package io.podledger.e2e.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** What a benchmark has measured. The medians are printed, and kept in {@code target/benchmark.txt}. */
final class Results {
    static final int RUNS = Integer.getInteger("runs", 3);

    private final Map<String, List<Double>> values = new LinkedHashMap<>();

    void note(String measure, double value) {
        values.computeIfAbsent(measure, name -> new ArrayList<>()).add(value);
        System.out.printf(Locale.ROOT, "%s: %.1f%n", measure, value);
    }

    /** Runs that are numbered below 0 warm the JVMs, and are not noted. */
    void note(int run, String measure, double value) {
        if (run >= 0) {
            note(measure, value);
        }
    }

    static double millis(Runnable work) {
        long began = System.nanoTime();
        work.run();
        return (double) (System.nanoTime() - began) / 1e6;
    }

    static double mebibytes(long bytes) {
        return (double) bytes / (1 << 20);
    }

    static double percentile(Collection<Double> values, double share) {
        return values.stream().sorted().toList().get((int) (values.size() * share));
    }

    void print() throws IOException {
        String table = values.entrySet().stream()
                .map(line -> String.format(
                        Locale.ROOT,
                        "%-70s %,10.1f   of %s%n",
                        line.getKey(),
                        percentile(line.getValue(), 0.5),
                        line.getValue().stream()
                                .map(value -> String.format(Locale.ROOT, "%.1f", value))
                                .toList()))
                .collect(Collectors.joining());
        System.out.print(table);
        Files.writeString(
                Path.of("target", "benchmark.txt"), table, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }
}
