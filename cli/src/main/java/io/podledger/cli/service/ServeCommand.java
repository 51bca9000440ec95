package io.podledger.cli.service;

import io.podledger.api.access.Endpoint;
import io.podledger.cli.option.ClusterOptions;
import io.podledger.cli.option.Console;
import io.podledger.cli.option.KafkaOptions;
import io.podledger.cli.option.KubeconfigOptions;
import io.podledger.cli.option.KubernetesSignIn;
import io.podledger.cli.process.DataDir;
import io.podledger.cli.process.Lifetime;
import io.podledger.ingest.kube.Kubeconfig;
import io.podledger.kafka.Kafka;
import io.podledger.model.Failure;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "serve",
        description = "Keep the books from the events on Kafka, and answer over HTTP.",
        footer = {"Example:", "  podledger serve --bootstrap-server kafka:9092 --data-dir /var/lib/podledger"})
public final class ServeCommand extends ServiceCommand {
    @Mixin
    private KafkaOptions kafka;

    @Option(
            names = "--data-dir",
            paramLabel = "DIR",
            description = "The directory of the state and the history. Default: ~/.local/state/podledger/serve")
    private @Nullable Path dataDir;

    @Mixin
    private LedgerOptions ledger;

    @Mixin
    private KubeconfigOptions kubeconfig;

    @Option(
            names = "--cluster",
            paramLabel = "NAME",
            description = "With --auth kubernetes: that cluster's name in the books.")
    private @Nullable String cluster;

    public ServeCommand(Console console) {
        super(console, API_PORT);
    }

    @Override
    KubernetesSignIn signIn() {
        // A guess could show one cluster's books to another's users.
        if (cluster == null) {
            throw Failure.badInput("--auth kubernetes needs --cluster: the name that ingest has for that cluster");
        }
        Kubeconfig account = kubeconfig.find(console);
        if (account.token().isEmpty() && !listen.hasTokenFile()) {
            console.note("this account has no token, so a second instance would need --token-file on both");
        }
        return new KubernetesSignIn(account, ClusterOptions.checked(cluster));
    }

    @Override
    void start(Service service, Lifetime lifetime, Endpoint endpoint) {
        kafka.validate();
        Map<String, Object> client = kafka.brokers.client();
        Service.Instance instance = ledger.instance(
                endpoint, listen.address(endpoint), Runtime.getRuntime().availableProcessors(), null);
        DataDir data =
                lifetime.own(DataDir.open(dataDir == null ? DataDir.usual(console.environment(), "serve") : dataDir));
        service.aggregate(kafka.prepare(client), instance, data);
        service.listen(endpoint);
        announce("podledger serve is listening", endpoint, Kafka.brokersOf(client));
    }
}
