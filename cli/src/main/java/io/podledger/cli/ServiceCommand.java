package io.podledger.cli;

import io.podledger.cli.service.Address;
import io.podledger.cli.service.Lifetime;
import io.podledger.cli.service.Service;
import io.podledger.model.event.Source;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command that runs until it is stopped. */
abstract class ServiceCommand implements Callable<Integer> {
    static final int API_PORT = 8080;

    final Console console;

    @Option(
            names = "--listen",
            paramLabel = "H:P",
            description = "Default: 127.0.0.1:8080 (ingest 8081, writeback 8082), or a free port if that is taken.")
    @Nullable
    Address listen;

    @Option(
            names = {"-v", "--verbose"},
            description = "Also log what Kafka and the HTTP server say.")
    private boolean verbose;

    ServiceCommand(Console console) {
        this.console = console;
    }

    /** Starts the parts, and returns once they are ready. */
    abstract void start(Service service, Lifetime lifetime);

    @Override
    public final Integer call() {

        if (verbose) {
            // Logback reads this when the first logger is made, which is below.
            System.setProperty("podledger.libraryLog", "INFO");
        }
        try (var lifetime = new Lifetime()) {
            start(new Service(lifetime, console.clock()), lifetime);
            lifetime.awaitEnd();
        }
        return Exit.OK;
    }

    final void announce(String headline, String url, String brokers) {
        console.out()
                .printf("%s%nHTTP   %s%nKafka  %s%n", headline, url, brokers)
                .flush();
    }

    static String describe(FeedOptions.NamedFeed source) {
        return "cluster " + source.cluster()
                + (source.feed().origin() == Source.Origin.SIMULATED ? " (SIMULATED: no figure is real)" : "");
    }
}
