package io.podledger.kinds.spi;

import java.util.List;

/**
 * Kinds that are read and judged together. A family is one folder, and one line in the file of this interface's name
 * under {@code META-INF/services}. Ingest watches the kinds in the order of those lines.
 */
public interface KindFamily {
    List<KindSpec<?>> kinds();
}
