/** What the declarations and code of one class prove about its instances. */
@NullMarked
package dev.oxcopy.internal.graph.sharing;

import org.jspecify.annotations.NullMarked;
