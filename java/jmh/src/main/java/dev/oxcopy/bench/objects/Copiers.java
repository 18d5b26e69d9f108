package dev.oxcopy.bench.objects;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.util.DefaultInstantiatorStrategy;
import org.apache.fory.Fory;
import org.apache.fory.logging.LoggerFactory;
import org.objenesis.strategy.StdInstantiatorStrategy;

/** The peers of {@code DeepCopy}, set to take any class and to track references. */
final class Copiers {
  private Copiers() {}

  static Kryo kryo() {
    Kryo kryo = new Kryo();
    kryo.setRegistrationRequired(false);
    kryo.setReferences(true);
    kryo.setCopyReferences(true);
    kryo.setInstantiatorStrategy(new DefaultInstantiatorStrategy(new StdInstantiatorStrategy()));

    return kryo;
  }

  static Fory fory() {
    LoggerFactory.disableLogging();
    return Fory.builder()
        .withXlang(false)
        .requireClassRegistration(false)
        .withRefTracking(true)
        .withRefCopy(true)
        .build();
  }
}
