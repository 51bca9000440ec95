package io.podledger.e2e.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.model.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** Runs programs for tests. */
public final class Shell {
    public record Result(int exit, String out, String err) {
        public String output() {
            assertThat(exit).as("exit code; standard error was: %s", err).isZero();
            return out;
        }

        public JsonNode json() {
            return Json.read(out.getBytes(UTF_8), JsonNode.class);
        }
    }

    private Shell() {}

    public static Result run(String input, List<String> command) {
        try {
            Path out = Files.createTempFile(scratch(), "out", "");
            Path err = Files.createTempFile(scratch(), "err", "");
            Process process = new ProcessBuilder(command)
                    .redirectOutput(out.toFile())
                    .redirectError(err.toFile())
                    .start();
            try (OutputStream in = process.getOutputStream()) {
                in.write(input.getBytes(UTF_8));
            }
            if (!process.waitFor(8, TimeUnit.MINUTES)) {
                process.destroyForcibly();
                throw new AssertionError(command + " did not end: " + Files.readString(err));
            }
            var result = new Result(process.exitValue(), Files.readString(out), Files.readString(err));
            Files.delete(out);
            Files.delete(err);
            return result;
        } catch (IOException | InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    /** A new directory under target/, where logs can be read after a failure. */
    public static Path directory(String name) {
        try {
            return Files.createTempDirectory(scratch(), name + "-");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The first of so many free ports in a row, below those that the system hands out by itself. */
    public static int freePorts(int count) {
        return new Random()
                .ints(20_000, 30_000)
                .filter(first -> IntStream.range(first, first + count).allMatch(Shell::isFree))
                .findFirst()
                .orElseThrow();
    }

    private static boolean isFree(int port) {
        try (var socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return socket.isBound();
        } catch (IOException e) {
            return false;
        }
    }

    private static Path scratch() throws IOException {
        return Files.createDirectories(Path.of("target", "scratch").toAbsolutePath());
    }
}
