<?xml version="1.0"?>
<trace-query-result><node>
<row><thread id="1" fmt="Main Thread 0x1f5 (Helper (GPU), pid: 812)"><tid id="2">501</tid></thread><core id="3" fmt="CPU 3 (P Core)">3</core><thread-state id="4" fmt="Running">Running</thread-state><backtrace id="5"><frame id="6" name="main"/></backtrace></row>
<row><thread ref="1"/><core ref="3"/><thread-state ref="4"/><backtrace ref="5"/></row>
<row><thread id="7" fmt="loader (0x1f6) (shop, pid: 9)"><tid id="8">502</tid></thread><sentinel/><thread-state id="9" fmt="Blocked">Blocked</thread-state><backtrace ref="5"/></row>
</node></trace-query-result>
