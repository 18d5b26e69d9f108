package dev.oxcopy.agent.core;

import dev.oxcopy.agent.core.rewrite.Hook;
import dev.oxcopy.agent.core.work.Copier;
import dev.oxcopy.agent.core.work.Transcoder;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** Who serves each hook. A hook that nobody serves declines. */
@SuppressWarnings("EnumOrdinal") // An EnumMap would not publish a change to other threads.
final class Switchboard {
  private final AtomicReferenceArray<@Nullable Transcoder> transcoders =
      new AtomicReferenceArray<>(Hook.values().length);

  final Trouble trouble = new Trouble();

  volatile @Nullable Copier copier;

  @Nullable Transcoder get(Hook hook) {
    return transcoders.get(hook.ordinal());
  }

  void set(Hook hook, @Nullable Transcoder transcoder) {
    transcoders.set(hook.ordinal(), transcoder);
  }
}
