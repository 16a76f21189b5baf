<?xml version="1.0"?>
<trace-query-result>
<node><schema name="time-profile"><col><mnemonic>time</mnemonic></col></schema>
<row><sample-time id="1">1000</sample-time><thread id="2" fmt="Main Thread 0x1f5 (shop, pid: 812)"><tid id="3">501</tid></thread><weight id="4" fmt="1.00 ms">1000000</weight><backtrace id="5"><frame id="6" name="add(Cart&amp;)"><binary id="7" name="shop"/><source line="7"><path id="8">/src/cart.cpp</path></source></frame><frame id="9" name="main"><binary ref="7"/></frame></backtrace></row>
<row><sample-time id="10">2000</sample-time><thread ref="2"/><weight ref="4"/><backtrace ref="5"/></row>
<row><sample-time id="11">3000</sample-time><thread id="12" fmt="loader (0x1f6) (shop, pid: 812)"><tid id="13">502</tid></thread><weight id="14">500000</weight><tagged-backtrace id="15"><backtrace id="16"><frame id="17" name="shop::load::h0123456789abcdef"/><frame ref="9"/></backtrace></tagged-backtrace></row>
<row><sample-time id="18">4000</sample-time><thread ref="12"/><weight ref="14"/><tagged-backtrace ref="15"/></row>
<row><sample-time id="19">5000</sample-time><thread ref="12"/><weight ref="4"/><sentinel/></row>
</node></trace-query-result>
