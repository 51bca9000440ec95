package io.podledger.cli.service;

import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.billing.Prices;
import io.podledger.api.access.Endpoint;
import io.podledger.api.admission.Webhook;
import io.podledger.api.peer.Peers;
import io.podledger.cli.option.Address;
import io.podledger.cli.option.HistoryOptions;
import io.podledger.cli.option.TermsOptions;
import io.podledger.cli.option.TrustOptions;
import io.podledger.model.Failure;
import io.podledger.model.amount.Quantity;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** How an instance keeps the books, and works with the others. */
final class LedgerOptions {
    private enum Answer {
        WARN,
        DENY
    }

    @Mixin
    HistoryOptions history;

    @Option(
            names = "--advertise",
            paramLabel = "H:P",
            description = "Where other instances reach this one. Default: --listen, or this machine's name.")
    private @Nullable Address advertised;

    @Option(
            names = "--standbys",
            paramLabel = "N",
            description = "Warm copies of each partition on other instances. Default: 1")
    private int standbys = 1;

    @Option(
            names = "--threads",
            paramLabel = "N",
            description =
                    "The threads that keep the books; at most one for each partition is used. Default: one for each core, and 1 for up")
    private @Nullable Integer threads;

    @Option(
            names = "--store-memory",
            paramLabel = "SIZE",
            description = "The memory of RocksDB, outside the heap. Default: 128Mi")
    private Quantity storeMemory = Quantity.parse("128Mi");

    @Option(
            names = "--history-memory",
            paramLabel = "SIZE",
            description = "The most memory that questions about the past may take, outside the heap. Default: 256Mi")
    private Quantity historyMemory = Quantity.parse("256Mi");

    @Option(
            names = "--admission",
            paramLabel = "MODE",
            description = "What the webhook does with a job that does not fit: warn or deny. Default: warn")
    private Answer admission = Answer.WARN;

    @Option(
            names = "--admission-in-doubt",
            paramLabel = "MODE",
            description = "What the webhook does when the books cannot tell: warn or deny. Default: warn")
    private Answer inDoubt = Answer.WARN;

    @Mixin
    private TrustOptions trust;

    @Mixin
    private TermsOptions terms;

    /** Throws a Failure before anything is started or stored. */
    Service.Instance instance(Endpoint endpoint, Address listening, int usualThreads, @Nullable Prices usualPrices) {
        history.validate();
        if (standbys < 0 || standbys > 8) {
            throw Failure.badInput("--standbys must be from 0 to 8");
        } else if (inDoubt == Answer.DENY && admission != Answer.DENY) {
            throw Failure.badInput("--admission-in-doubt deny needs --admission deny");
        } else if (threads != null && threads < 1) {
            throw Failure.badInput("--threads must be at least 1");
        } else if (storeMemory.compareTo(Quantity.parse("16Mi")) < 0
                || storeMemory.compareTo(Quantity.parse("1Ti")) > 0) {
            throw Failure.badInput("--store-memory must be from 16Mi to 1Ti");
        } else if (historyMemory.compareTo(Quantity.parse("128Mi")) < 0
                || historyMemory.compareTo(Quantity.parse("1Ti")) > 0) {
            throw Failure.badInput("--history-memory must be from 128Mi to 1Ti");
        }
        Address address = advertised != null
                ? advertised
                : endpoint.socket().socket().getInetAddress().isAnyLocalAddress()
                        ? new Address(hostName(), endpoint.port())
                        : listening;
        if (address.port() == 0 || URI.create("http://" + address).getHost() == null) {
            throw Failure.badInput(address + " cannot be part of a URL: give --advertise HOST:PORT");
        }
        return new Service.Instance(
                history,
                address,
                standbys,
                requireNonNullElse(threads, usualThreads),
                storeMemory.units().longValueExact(),
                historyMemory.units().longValueExact(),
                new Peers(endpoint, trust.context()),
                new Webhook(admission == Answer.DENY, inDoubt == Answer.DENY),
                terms.follow(usualPrices),
                terms::troubles);
    }

    private static String hostName() {
        try {
            return InetAddress.getLocalHost().getCanonicalHostName();
        } catch (UnknownHostException e) {
            throw Failure.badInput("this machine's name is unknown: give --advertise HOST:PORT");
        }
    }
}
