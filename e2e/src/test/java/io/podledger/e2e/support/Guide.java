package io.podledger.e2e.support;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A page of docs/guides, followed as its reader would: each block of commands in turn, in a directory of its own. */
public final class Guide {
    private record Block(String language, String text) {}

    private final Deque<Block> ahead = new ArrayDeque<>();
    private final List<String> queries;
    private final Path directory = Shell.directory("guide");
    private final StringBuilder variables = new StringBuilder();

    public Guide(String name) throws IOException {
        List<Block> blocks = Pattern.compile("(?s)```(\\w+)\\n(.*?)```")
                .matcher(Files.readString(Path.of("../docs/guides", name + ".md")))
                .results()
                .map(block -> new Block(block.group(1), block.group(2)))
                .toList();
        queries = blocks.stream()
                .filter(block -> block.language.equals("sql"))
                .map(Block::text)
                .toList();
        blocks.stream().filter(block -> !block.language.equals("sql")).forEach(ahead::add);
        Path bin = Files.createDirectory(directory.resolve(".bin"));
        Path launcher = Files.writeString(
                bin.resolve("podledger"),
                Product.command("up").stream()
                        .takeWhile(word -> !word.equals("up"))
                        .collect(joining("' '", "#!/bin/sh\nexec '", "' \"$@\"\n")));
        assertThat(launcher.toFile().setExecutable(true)).isTrue();
        // Debian's Python is the one that has the Kafka client.
        set("PATH", bin + ":/usr/bin:" + System.getenv("PATH"));
    }

    public Path directory() {
        return directory;
    }

    public List<String> queries(String word) {
        return queries.stream().filter(query -> query.contains(word)).toList();
    }

    public Guide set(String variable, String value) {
        variables.append("export %s='%s'\n".formatted(variable, value));
        return this;
    }

    /** Follows it up to the command that is left running, and returns that one. */
    public String followToService() {
        while (!ahead.getFirst().text.startsWith("podledger up")) {
            step();
        }
        return ahead.removeFirst().text.strip();
    }

    public List<String> shell(String script) {
        return List.of("env", "-C", directory.toString(), "bash", "-c", variables + script);
    }

    /** The next block must succeed, and print each line that the guide shows below it. Returns what it printed. */
    public String step() {
        String commands = ahead.removeFirst().text;
        Shell.Result result =
                Shell.run("", shell(commands.contains("$?") ? commands : "set -eo pipefail\n" + commands));
        assertThat(result.exit())
                .as("%s%s%s", commands, result.out(), result.err())
                .isZero();
        if (!ahead.isEmpty() && ahead.getFirst().language.equals("text")) {
            ahead.removeFirst()
                    .text
                    .lines()
                    .filter(line -> !line.isBlank())
                    .forEach(line ->
                            assertThat(result.out()).as(commands + result.err()).containsPattern(like(line)));
        }
        return result.out();
    }

    public void followToEnd() {
        while (!ahead.isEmpty()) {
            step();
        }
    }

    /** Figures and the width of columns differ from run to run, and an exit code does not. */
    private static String like(String line) {
        return "(?m)^ *"
                + Pattern.compile("(exit \\d)|(\\d[\\d,.]*)|( +)|(…)|.")
                        .matcher(line.strip())
                        .replaceAll(part -> Matcher.quoteReplacement(
                                part.group(2) != null
                                        ? "[\\d,.]+"
                                        : part.group(3) != null
                                                ? " +"
                                                : part.group(4) != null ? ".*" : Pattern.quote(part.group())))
                + " *$";
    }
}
