package io.podledger.cli.option;

import io.podledger.ingest.kube.Kubeconfig;
import io.podledger.model.Failure;
import io.podledger.model.Names;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Which Kubernetes cluster, and which of its namespaces. */
public final class ClusterOptions {
    @Mixin
    private KubeconfigOptions kubeconfig;

    @Option(
            names = "--namespaces",
            paramLabel = "NS",
            split = ",",
            description = "Watch only these namespaces, separated by commas. Default: all.")
    private List<String> namespaces = new ArrayList<>();

    @Option(
            names = "--cluster",
            paramLabel = "NAME",
            description = "The cluster's name in the books. Default: the context's.")
    private @Nullable String name;

    public boolean isGiven() {
        return kubeconfig.isGiven() || !namespaces.isEmpty();
    }

    public Kubeconfig find(Console console) {
        return kubeconfig.find(console);
    }

    public KubernetesSignIn signIn(Console console) {
        Kubeconfig found = find(console);
        return new KubernetesSignIn(found, nameOr(found.name()));
    }

    public String nameOr(String usual) {
        return name == null ? usual : checked(name);
    }

    public static String checked(String cluster) {
        if (!Names.isValid(cluster)) {
            throw Failure.badInput("--cluster must be " + Names.RULE);
        }
        return cluster;
    }

    /** Absent for all. */
    public @Nullable List<String> namespaces() {
        for (String namespace : namespaces) {
            if (!namespace.matches("[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?")) {
                throw Failure.badInput("--namespaces: '" + namespace + "' is not a namespace's name");
            }
        }
        return namespaces.isEmpty()
                ? null
                : namespaces.stream().distinct().sorted().toList();
    }
}
