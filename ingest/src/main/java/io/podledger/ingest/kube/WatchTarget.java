package io.podledger.ingest.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.kinds.reader.Messages;
import io.podledger.kinds.spi.KindSpec;
import io.podledger.kinds.spi.Kinds;
import io.podledger.kinds.spi.Trait;
import io.podledger.model.Names;
import io.podledger.model.Problem;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.facts.Meta;
import java.net.URLEncoder;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What one reflector follows: a kind, in one namespace or in all. */
record WatchTarget(KindSpec<?> kind, @Nullable String namespace, Messages messages) {
    private static final Logger LOG = LoggerFactory.getLogger(WatchTarget.class);

    /** Of its objects where the cluster serves them, with those parameters. */
    String url(Discovery.Served served, String query) {
        String group = kind.groupKind().group();
        boolean byPath = namespace != null && kind.isNamespaced();
        return (group.isEmpty() ? "api/" : "apis/" + group + "/") + served.version() + "/"
                + (byPath ? "namespaces/" + namespace + "/" : "") + served.plural() + "?" + query
                + (kind.labelSelector().isEmpty()
                        ? ""
                        : "&labelSelector=" + URLEncoder.encode(kind.labelSelector(), UTF_8))
                + (namespace == null || byPath ? "" : "&fieldSelector=metadata.name%3D" + namespace);
    }

    /** As a stub if need be, since an object that was left out would be taken for deleted. */
    KubeObject read(JsonNode json) {
        try {
            return kind.read(json, "default", messages);
        } catch (RuntimeException e) {
            JsonNode metadata = json.path("metadata");
            String uid = Names.coerce(metadata.path("uid").asText());
            LOG.warn(
                    "An object could not be read: kind={} uid={} error={}",
                    kind,
                    uid,
                    e.getClass().getName());
            String name = Names.coerce(metadata.path("name").asText());
            Meta identity = Meta.bare(
                    kind.isNamespaced()
                            ? Names.coerce(metadata.path("namespace").asText())
                            : Kinds.has(kind.groupKind(), Trait.NAMESPACE) ? name : Names.CLUSTER_SCOPE,
                    name,
                    uid);
            return new KubeObject(kind.groupKind(), identity, null, new Problem("", "it could not be read"));
        }
    }

    @Override
    public String toString() {
        return kind + (namespace == null ? "" : " in " + namespace);
    }
}
