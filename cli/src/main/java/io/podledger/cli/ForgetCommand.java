package io.podledger.cli;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.podledger.aggregate.streams.Tail;
import io.podledger.ingest.kafka.Retirement;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "forget",
        description = "Close the books of a retired cluster: it stops accruing, and its past is kept.",
        footer = {"Example:", "  podledger forget staging --bootstrap-server kafka:9092"})
final class ForgetCommand implements Callable<Integer> {
    private final Console console;

    @Parameters(paramLabel = "CLUSTER", description = "Its ingester must have been stopped.")
    private String cluster = "";

    @Mixin
    private BrokerOptions brokers;

    ForgetCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() throws InterruptedException {
        Tail.Opener topics = brokers.existing();
        Retirement.retire(topics.client(), topics.prefix(), cluster, console.clock(), new SimpleMeterRegistry());
        console.note("cluster " + cluster + " is closed as of when it was last heard from; its past is kept");
        return Exit.OK;
    }
}
