package io.podledger.ingest.kube;

import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.informers.cache.ItemStore;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An informer's store that keeps nothing, since the mirror has the facts in a tenth of the space. The informer then
 * reports every listed or changed object as added, page by page.
 */
final class NoStore implements ItemStore<GenericKubernetesResource> {
    private static final GenericKubernetesResource SOMETHING = new GenericKubernetesResource();

    @Override
    public String getKey(GenericKubernetesResource object) {
        return "";
    }

    @Override
    public @Nullable GenericKubernetesResource put(String key, GenericKubernetesResource object) {
        return null;
    }

    /** The informer reports a deletion only if its store had the object. */
    @Override
    public GenericKubernetesResource remove(String key) {
        return SOMETHING;
    }

    @Override
    public @Nullable GenericKubernetesResource get(String key) {
        return null;
    }

    @Override
    public Stream<String> keySet() {
        return Stream.empty();
    }

    @Override
    public Stream<GenericKubernetesResource> values() {
        return Stream.empty();
    }

    @Override
    public int size() {
        return 0;
    }

    @Override
    public boolean isFullState() {
        return false;
    }
}
