/** ResourceQuota's arithmetic: what a pod is charged, and which quotas count it. */
@NullMarked
package io.podledger.model.quota;

import org.jspecify.annotations.NullMarked;
