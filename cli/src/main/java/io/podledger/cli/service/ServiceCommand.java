package io.podledger.cli.service;

import io.podledger.api.access.Endpoint;
import io.podledger.cli.option.Console;
import io.podledger.cli.option.Exit;
import io.podledger.cli.option.KubernetesSignIn;
import io.podledger.cli.process.Lifetime;
import io.podledger.model.event.Source;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that runs until it is stopped. */
abstract class ServiceCommand implements Callable<Integer> {
    static final int API_PORT = 8080;

    final Console console;
    private final int usualPort;

    @Mixin
    ListenOptions listen;

    @Option(
            names = {"-v", "--verbose"},
            description = "Also log what Kafka and the HTTP server say.")
    private boolean verbose;

    @Option(names = "--log-json", description = "Log one JSON object a line.")
    private boolean logJson;

    ServiceCommand(Console console, int usualPort) {
        this.console = console;
        this.usualPort = usualPort;
    }

    /** For {@code --auth kubernetes}. */
    abstract KubernetesSignIn signIn();

    /** Starts the parts, and returns once they are ready. */
    abstract void start(Service service, Lifetime lifetime, Endpoint endpoint);

    @Override
    public final Integer call() throws IOException {
        // Logback reads these when the first logger is made, which is below.
        if (verbose) {
            System.setProperty("podledger.libraryLog", "INFO");
        }
        System.setProperty("podledger.logJson", String.valueOf(logJson));
        try (var lifetime = new Lifetime()) {
            Endpoint endpoint = listen.bind(usualPort, () -> lifetime.own(signIn()));
            lifetime.own(endpoint.socket());
            var service = new Service(lifetime, console.clock(), listen::whyTokensAreOld);
            start(service, lifetime, endpoint);
            service.logProblems();
            lifetime.awaitEnd();
        }
        return Exit.OK;
    }

    final String url(Endpoint endpoint) {
        return endpoint.scheme() + "://" + listen.address(endpoint);
    }

    final void announce(String headline, Endpoint endpoint, String brokers) {
        if (logJson) {
            LoggerFactory.getLogger(getClass()).info("{}: http={} kafka={}", headline, url(endpoint), brokers);
        } else {
            console.out()
                    .printf("%s%nHTTP   %s%nKafka  %s%n", headline, url(endpoint), brokers)
                    .flush();
        }
    }

    static String describe(FeedOptions.NamedFeed source) {
        return "cluster " + source.cluster()
                + (source.feed().origin() == Source.Origin.SIMULATED ? " (SIMULATED: no figure is real)" : "");
    }
}
