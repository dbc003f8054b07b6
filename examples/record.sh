#!/bin/sh
# Any program that can write lines of JSON can record a session.
set -eu

turnlog record --agent shell <<'EVENTS'
{"type":"turn.started","data":{}}
{"type":"user.message","data":{"content":"What is 6 times 7?"}}
{"type":"tool.call","data":{"callId":"c1","name":"bash","args":{"command":"expr 6 '*' 7"}}}
EVENTS

# The call is durable now, so the tool may run. The turn stays open for the next writer.
answer=$(expr 6 '*' 7)

turnlog record last <<EVENTS
{"type":"tool.result","data":{"callId":"c1","content":"$answer","outcome":"ok"}}
{"type":"assistant.message","data":{"content":"It is $answer."}}
{"type":"turn.ended","data":{"outcome":"completed"}}
EVENTS

turnlog replay last
