/** The FlinkDeployment of Flink's operator. */
@NullMarked
package io.podledger.model.internal.kind.flink;

import org.jspecify.annotations.NullMarked;
