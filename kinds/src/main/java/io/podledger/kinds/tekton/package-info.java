/** Tekton's runs. */
@NullMarked
package io.podledger.kinds.tekton;

import org.jspecify.annotations.NullMarked;
