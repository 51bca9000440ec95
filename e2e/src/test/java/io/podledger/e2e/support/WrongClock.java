package io.podledger.e2e.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.podledger.cli.Podledger;
import io.podledger.cli.option.Console;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Map;

/** podledger with a clock that is an hour ahead for as long as a file exists. */
public final class WrongClock {
    private WrongClock() {}

    public static Product launch(Path file, String arguments) {
        return Product.launch(WrongClock.class, file, (arguments + " --listen 127.0.0.1:0").split(" +", -1));
    }

    public static void main(String[] arguments) {
        Path file = Path.of(arguments[0]);
        InstantSource clock = () -> Instant.now().plus(Files.exists(file) ? Duration.ofHours(1) : Duration.ZERO);
        var console = new Console(
                Map.of(),
                System.in,
                new PrintWriter(System.out, true, UTF_8),
                new PrintWriter(System.err, true, UTF_8),
                clock.withZone(ZoneOffset.UTC),
                false);
        System.exit(Podledger.run(console, Arrays.copyOfRange(arguments, 1, arguments.length)));
    }
}
