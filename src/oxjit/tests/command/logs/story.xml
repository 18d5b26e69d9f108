<?xml version='1.0' encoding='UTF-8'?>
<hotspot_log version='160 1' process='1' time_ms='0'>
<tty>
<writer thread='2'/>
<nmethod compile_id='1' compiler='c1' level='3' method='demo.App work ()V' bytes='40' stamp='0.010'/>
<nmethod compile_id='2' compile_kind='c2n' compiler='' level='0' method='demo.App checksum ()I' bytes='0' stamp='0.011'/>
<nmethod compile_id='3' compiler='c2' level='4' method='demo.App work ()V' bytes='40' stamp='0.020'/>
<make_not_entrant thread='2' compile_id='1' compiler='c1' level='3' stamp='0.020'/>
<uncommon_trap thread='1' reason='class_check' action='maybe_recompile' compile_id='3' compiler='c2' level='4' stamp='0.040'>
<jvms bci='7' method='demo.App helper ()V' bytes='90'/>
<jvms bci='9' method='demo.App work ()V' bytes='40'/>
</uncommon_trap>
<make_not_entrant thread='1' compile_id='3' compiler='c2' level='4' stamp='0.040'/>
<tty_done stamp='0.080'/>
</tty>
<compilation_log thread='2'>
<start_compile_thread name='C1 CompilerThread0' thread='2' process='1' stamp='0.005'/>
<task compile_id='1' method='demo.App work ()V' bytes='40' level='3' stamp='0.009'>
<task_done success='1' nmsize='100' stamp='0.010'/>
</task>
</compilation_log>
<compilation_log thread='3'>
<start_compile_thread name='C2 CompilerThread0' thread='3' process='1' stamp='0.005'/>
<task compile_id='3' method='demo.App work ()V' bytes='40' stamp='0.015'>
<klass id='1' name='demo.App' flags='1'/>
<method id='2' holder='1' name='work' flags='8' bytes='40'/>
<method id='3' holder='1' name='checksum' flags='264' bytes='0'/>
<method id='4' holder='1' name='firstAttemptOnly' flags='264' bytes='0'/>
<parse method='2' stamp='0.015'>
<bc code='184' bci='1'/>
<call method='4' count='9' inline='1'/>
<inline_fail reason='native method'/>
</parse>
<failure reason='retry without escape analysis' phase='compile'/>
<parse method='2' stamp='0.017'>
<bc code='184' bci='1'/>
<call method='3' count='9' inline='1'/>
<inline_fail reason='native method'/>
<direct_call bci='1'/>
<bc code='182' bci='5'/>
<klass id='5' name='java.lang.Object' flags='1'/>
<method id='6' holder='5' name='hashCode' flags='257' bytes='0'/>
<method id='7' holder='1' name='hashCode' flags='1' bytes='2'/>
<call method='6' count='9' virtual='1' inline='1' receiver='5' receiver2='1'/>
<call method='6' count='9' inline='1'/>
<inline_fail reason='native method'/>
<call method='7' count='9' inline='1'/>
<inline_success reason='inline (hot)'/>
<parse method='7' stamp='0.018'>
<uncommon_trap bci='0' reason='null_check' action='maybe_recompile'/>
</parse>
<intrinsic id='_hashCode' nodes='41'/>
</parse>
<task_done success='1' nmsize='100' stamp='0.020'/>
</task>
<task compile_id='4' method='demo.App cold ()V' bytes='9' stamp='0.050'>
<failure reason='stale task'/>
<task_done success='0' nmsize='0' stamp='0.050'/>
</task>
<task compile_id='5' method='demo.App huge ()V' bytes='7000' stamp='0.060'>
<failure reason='out of nodes'/>
<task_done success='0' nmsize='0' stamp='0.070'/>
</task>
</compilation_log>
<hotspot_log_done stamp='0.081'/>
</hotspot_log>
