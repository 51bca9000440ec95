package io.podledger.ingest.kube;

import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.podledger.ingest.Scope;
import io.podledger.model.Names;
import io.podledger.model.Problem;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.facts.Meta;
import io.podledger.model.read.Kind;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads an informer's objects into its scope, until it is retired. */
final class ScopeHandler implements ResourceEventHandler<GenericKubernetesResource> {
    private static final Logger LOG = LoggerFactory.getLogger(ScopeHandler.class);

    private final Kind kind;
    private final Scope scope;
    private boolean retired;
    private boolean listed;
    private long progressAtNanos = System.nanoTime();

    ScopeHandler(Kind kind, Scope scope) {
        this.kind = kind;
        this.scope = scope;
    }

    /** A stopped informer may still deliver, and must not mix with its successor's list. */
    synchronized void retire() {
        retired = true;
    }

    synchronized boolean hasListed() {
        return listed;
    }

    synchronized Duration sinceProgress() {
        return Duration.ofNanos(System.nanoTime() - progressAtNanos);
    }

    @Override
    public void onBeforeList(@Nullable String lastResourceVersion) {
        deliver(() -> {
            listed = false;
            scope.beginList();
        });
    }

    @Override
    public void onList(String resourceVersion, boolean remainedEmpty) {
        deliver(() -> {
            listed = true;
            scope.endList();
        });
    }

    @Override
    public void onAdd(GenericKubernetesResource resource) {
        KubeObject object = read(resource);
        deliver(() -> scope.put(object));
    }

    @Override
    public void onUpdate(GenericKubernetesResource before, GenericKubernetesResource resource) {
        onAdd(resource);
    }

    @Override
    public void onDelete(GenericKubernetesResource resource, boolean finalStateUnknown) {
        KubeObject object = read(resource);
        deliver(() -> scope.remove(object));
    }

    private synchronized void deliver(Runnable change) {
        if (!retired) {
            progressAtNanos = System.nanoTime();
            change.run();
        }
    }

    private KubeObject read(GenericKubernetesResource resource) {
        var metadata = resource.getMetadata();

        try {
            return kind.read(RawResources.treeOf(resource), "default");
        } catch (RuntimeException e) {
            // fabric8 would log this and drop the event, and the object would be taken for deleted.
            LOG.warn(
                    "An object could not be read: kind={} uid={} error={}",
                    kind,
                    metadata.getUid(),
                    e.getClass().getName());
            String name = Names.coerce(metadata.getName());
            Meta identity = Meta.bare(kind.isNamespaced() ? metadata.getNamespace() : name, name, metadata.getUid());
            return new KubeObject(kind.groupKind(), identity, null, new Problem("", "it could not be read"));
        }
    }
}
