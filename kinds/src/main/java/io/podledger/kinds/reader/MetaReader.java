package io.podledger.kinds.reader;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.podledger.model.GroupKind;
import io.podledger.model.Names;
import io.podledger.model.facts.Meta;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.UnaryOperator;

public final class MetaReader {
    /** By which KAI and Run:ai give a pod a part of a card. */
    private static final Set<String> GPU_ANNOTATIONS = Set.of("gpu-fraction", "gpu-fraction-num-devices", "gpu-memory");

    private MetaReader() {}

    public static Meta identity(GroupKind kind, Field metadata, UnaryOperator<String> namespaceOfName) {
        String name = metadata.get("name").fact("");
        if (name.isEmpty()) {
            throw metadata.get("name").problem("is missing");
        }
        String namespace = namespaceOfName.apply(name);
        String uid = metadata.get("uid").text();
        if (uid == null) {
            // The same manifest, read again, is the same object.
            uid = UUID.nameUUIDFromBytes((kind + "/" + namespace + "/" + name).getBytes(UTF_8))
                    .toString();
        }
        return Meta.bare(namespace, name, uid);
    }

    public static Meta read(Meta identity, Field metadata) {
        return new Meta(
                identity.namespace(),
                identity.name(),
                identity.uid(),
                metadata.get("generation").integer(),
                metadata.get("creationTimestamp").time(),
                metadata.get("deletionTimestamp").time(),
                metadata.get("deletionGracePeriodSeconds").integer(),
                metadata.get("labels").strings(key -> true),
                annotations(metadata),
                metadata.get("ownerReferences").list(MetaReader::owner),
                metadata.get("ownerReferences").items().isEmpty()
                        ? metadata.get("generateName").text()
                        : null);
    }

    /** Only those on the allow-list. */
    public static Map<String, String> annotations(Field holder) {
        return holder.get("annotations")
                .map(
                        key -> key.equals(YuniKornIds.APP_ID)
                                || key.equals(YuniKornIds.PLACEHOLDER)
                                || GPU_ANNOTATIONS.contains(key),
                        MetaReader::asName);
    }

    // Anyone can write any text here and in an owner reference; it must not make their pod unreadable, and so free.
    private static String asName(Field annotation) {
        String id = annotation.text("");
        return id.isEmpty() ? id : Names.coerce(id);
    }

    private static Meta.Owner owner(Field reference) {
        GroupKind kind = GroupKind.ofApiVersion(
                reference.get("apiVersion").text(""), reference.get("kind").text(""));
        String uid = reference.get("uid").text("");
        return new Meta.Owner(
                kind.coerced(),
                Names.coerce(reference.get("name").text("")),
                reference.get("controller").isTrue(),
                Names.isValid(uid) ? uid : null,
                null);
    }
}
