package io.podledger.cli.audit;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.podledger.cli.option.BrokerOptions;
import io.podledger.cli.option.Console;
import io.podledger.cli.option.Exit;
import io.podledger.ingest.kafka.Retirement;
import io.podledger.kafka.Tail;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "forget",
        description = "Close the books of a retired cluster: it stops accruing, and its past is kept.",
        footer = {"Example:", "  podledger forget staging --bootstrap-server kafka:9092"})
public final class ForgetCommand implements Callable<Integer> {
    private final Console console;

    @Parameters(paramLabel = "CLUSTER", description = "The cluster's name. Its ingester must have been stopped.")
    private String cluster = "";

    @Mixin
    private BrokerOptions brokers;

    public ForgetCommand(Console console) {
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
