/** Kueue's queues and Workloads, and the arithmetic of borrowing. */
@NullMarked
package io.podledger.kinds.kueue;

import org.jspecify.annotations.NullMarked;
