//! The events that oxjit asks Flight Recorder for.

/// The events that say where time goes, and in which JVM.
pub const SAMPLES: [&str; 4] = [
    "+jdk.ExecutionSample#enabled=true",
    "+jdk.ExecutionSample#period=10ms",
    "+jdk.JVMInformation#enabled=true",
    "+jdk.JVMInformation#period=beginChunk",
];
/// The events that say what the JIT did.
pub const JIT_EVENTS: [&str; 12] = [
    "+jdk.ActiveSetting#enabled=true",
    "+jdk.InitialSystemProperty#enabled=true",
    "+jdk.InitialSystemProperty#period=beginChunk",
    "+jdk.Compilation#enabled=true",
    "+jdk.Compilation#threshold=0ms",
    "+jdk.CompilationFailure#enabled=true",
    "+jdk.CompilerInlining#enabled=true",
    "+jdk.Deoptimization#enabled=true",
    "+jdk.Deoptimization#stackTrace=true",
    "+jdk.CodeCacheFull#enabled=true",
    "+jdk.CodeCacheStatistics#enabled=true",
    "+jdk.CodeCacheStatistics#period=everyChunk",
];
