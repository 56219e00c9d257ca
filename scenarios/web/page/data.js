// What the binary hands to the page. The C++ files of views/pages write these shapes.

/**
 * @typedef {object} Item  A record, or some other small thing that a node holds.
 * @property {string} text
 * @property {string} [mark]  "acked", "failed", "commit" and so on. Some have a sign in chips.js.
 * @property {boolean} [plain]  It is not a record.
 * @property {boolean} [missing]  It was acked, and its log lacks it.
 *
 * @typedef {object} ItemList  A named row of items on a node's card.
 * @property {string} name
 * @property {boolean} source  It holds what a job has read from one partition.
 * @property {Item[]} items  The last few, and some that are missing.
 * @property {number} more  How many others there are.
 * @property {number} more_missing  How many of those are missing.
 *
 * @typedef {object} Node
 * @property {string} name
 * @property {string} kind  "controller", "broker", "producer", "consumer", "coordinator" or an
 *   application's.
 * @property {string} state  "running", "paused", "down" or "off".
 * @property {{text: string, setting: string}[]} terms  Its settings.
 * @property {{text: string, bad: boolean}[]} badges
 * @property {ItemList[]} lists
 * @property {string} client_id  On the live page, several may have the same.
 *
 * @typedef {object} Cell  One offset of a log.
 * @property {number} offset
 * @property {string} text
 * @property {string} key  Empty without one, and for a tombstone, whose text has it.
 * @property {number} epoch
 * @property {number} sequence  -1 without idempotence.
 * @property {string} mark  "", "open" or "aborted"; for a marker, "commit" or "abort".
 * @property {string} [told]  On the live page, what its producer was told. See toldMarks in logs.js.
 * @property {boolean} [duplicated]
 *
 * @typedef {object} Replica
 * @property {string} broker
 * @property {boolean} leads  In its own opinion.
 * @property {number} end
 * @property {Cell[]} tail
 *
 * @typedef {object} Partition
 * @property {string} name
 * @property {string} terms
 * @property {boolean} basic  Its reader has not yet met the ISR, epochs or the watermark.
 * @property {string} leader  Empty if it has none.
 * @property {number} epoch
 * @property {string[]} isr
 * @property {string[]} elr
 * @property {number} watermark  -1 if nobody can say.
 * @property {boolean} [unanswered]  No leader answers, so the watermark is the last that one gave.
 * @property {number} stable  The last stable offset.
 * @property {Replica[]} replicas
 * @property {{text: string, offset: number}[]} missing  Acked records that it lacks, near the end of its logs.
 * @property {{name: string, offset: number, committed: boolean}[]} readers
 *
 * @typedef {object} Arrow  A message on its way, or a fault on a link.
 * @property {string} from
 * @property {string} to
 * @property {string} kind  "message", "refused", "lost", "held", "cut" or "delay".
 * @property {string} api  Empty unless it is a frame that a fault caught.
 * @property {boolean} response
 * @property {string} text
 * @property {Item[]} items
 * @property {string} partition  The log at the broker's end, if there is one.
 *
 * @typedef {object} Scene
 * @property {Node[]} nodes
 * @property {Partition[]} partitions
 * @property {Arrow[]} links
 * @property {string} unseen  What there was no room for.
 *
 * @typedef {object} Question
 * @property {number} line
 * @property {{text: string, labels: string[], meaning: string}[]} choices  Words, or records.
 * @property {[number, number][]} right  Each run that came to it, and its right choice.
 *
 * @typedef {object} Step
 * @property {string} kind  start, event, fault, say, note, warning, ask, reveal or verdict.
 * @property {number} time  In milliseconds.
 * @property {string} who
 * @property {string} text
 * @property {boolean} minor  It decides nothing in this script.
 * @property {string} full_text  With the numbers that decide nothing.
 * @property {string[]} actors  The nodes that act in it.
 * @property {Arrow[]} arrows
 * @property {string} file  Empty for the script.
 * @property {number} line
 * @property {number[]} [definition]  The lines of the function around it: its first, and its end.
 * @property {string} [explainer]  The file whose opening comment explains that.
 * @property {number} entry  The last entry of the run's story that it shows.
 * @property {Scene} scene  Without what the run's captions never speak of.
 * @property {Scene} full_scene
 *
 * @typedef {object} Message  A frame on the wire.
 * @property {number} entry  How many entries of the story it follows.
 * @property {number} after  The last step before it. readPage() adds this.
 * @property {number} time
 * @property {string} from
 * @property {string} to
 * @property {string} title  "produce request v9"
 * @property {boolean} request
 * @property {string} fate  "passed", "lost", "held" or "refused".
 * @property {string} summary  What it says, in a few words.
 * @property {string[]} fields
 *
 * @typedef {object} TableCell
 * @property {string} text
 * @property {boolean} surprising
 * @property {string} kind  "", "subject", "fate" or "refused".
 * @property {string | null} record  The label of the one record that it stands for.
 * @property {number | null} run  Of a heading: the run below it.
 * @property {string} note  More about that record or that run.
 *
 * @typedef {{cells: TableCell[], style: string}} TableRow
 * @typedef {{head: TableRow[], body: TableRow[], side_by_side: boolean}} Table
 *
 * @typedef {object} ToldStep  A step in a report.
 * @property {number | null} time  None if its runs have ended.
 * @property {string} who
 * @property {string} text
 * @property {boolean} fault
 * @property {string} origin
 * @property {number} entry  Of its run's story.
 * @property {{name: string, run: number, entry: number}[]} runs  In a report on several.
 *
 * @typedef {object} Block  It has one of the first five.
 * @property {string} [paragraph]
 * @property {string} [line]
 * @property {Table} [table]
 * @property {ToldStep[]} [steps]
 * @property {true} [gap]
 * @property {string} [style]  Of a paragraph or a line.
 *
 * @typedef {object} Explanation
 * @property {string} label
 * @property {boolean} surprising  It went wrong. These come first.
 * @property {string} fate
 * @property {ToldStep[]} steps
 *
 * @typedef {object} Plot
 * @property {string} title
 * @property {boolean} has_bars
 * @property {string} axis  Each power of ten, at its column.
 * @property {{producer: string, median: number, columns: number[]}[]} rows
 *
 * @typedef {object} Verdict
 * @property {Block[]} report  The table of fates, and the expectations that failed.
 * @property {string[]} labels  Of the first record of each row.
 * @property {Plot[]} plots
 * @property {string[]} meanings
 * @property {{line: number, text: string, fired: boolean}[]} faults
 * @property {number} more_faults
 *
 * @typedef {object} Run
 * @property {string} name
 * @property {string[]} overrides  How its settings differ from the script's.
 * @property {string} defaults  A sentence on those that are not Kafka's.
 * @property {boolean} sequences  Whether sequence numbers decided anything.
 * @property {Step[]} steps
 * @property {Message[]} messages
 * @property {boolean} more_messages  Whether there were more than the page holds.
 * @property {Explanation[]} explanations
 * @property {Verdict} verdict
 *
 * @typedef {{text: string, href: string, route?: string}} Link
 *
 * @typedef {object} Lesson
 * @property {"lesson"} kind
 * @property {string} name
 * @property {string} title
 * @property {boolean} basics  Its reader has not yet met the controller, the ISR or acks.
 * @property {string[]} terms  Those of the glossary that are new in it.
 * @property {{number: number, text: string}[]} script
 * @property {Record<string, string>} sources
 * @property {string[]} varied  The settings that some run overrides.
 * @property {Run[]} runs
 * @property {Question[]} questions
 * @property {string} [shown]  The variant to open with.
 * @property {Block[]} [comparison]  All that `compare` prints.
 * @property {Link[]} links
 * @property {any[]} parts  The nodes, partitions and links, which scenes name by their place here.
 *
 * @typedef {object} Course
 * @property {"course"} kind
 * @property {{name: string, part: string, title: string, variants: string[]}[]} lessons
 * @property {{name: string, lessons: string[]}[]} routes
 * @property {Link[]} links
 *
 * @typedef {object} Fates  Of one topic's records.
 * @property {Record<string, number>} told  How many were acked, have failed or are pending.
 * @property {{word: string, count: number, first: {text: string, words: string}[]}[]} wrong  For each
 *   anomaly, with the words that `show` takes for its first records.
 * @property {string[]} doubts  What cannot be judged, or not exactly.
 *
 * @typedef {{records: number, exact: boolean}} Lag  -1 if nobody can say.
 *
 * @typedef {object} Group
 * @property {string} name
 * @property {string} state  As Kafka names it.
 * @property {Lag} lag  In all of the topic.
 * @property {{name: string, partitions: number[]}[]} members  As of its last rebalance.
 * @property {{partition: number, committed: number, lag: Lag}[]} offsets  -1 without a commit.
 *
 * @typedef {{id: string, state: string, epoch: number, partitions: string[]}} Transaction
 * @typedef {Pick<Step, "kind" | "time" | "who" | "text" | "file" | "line" | "definition" | "explainer">
 *   & {marked: boolean}} FeedStep  A fault or an election is marked in the charts.
 *
 * @typedef {object} Live  The state of a running cluster.
 * @property {string[]} servers
 * @property {string[]} topics
 * @property {string} topic  The one that the scene shows.
 * @property {{first: number, at_once: number, count: number}} partitions  Of that topic.
 * @property {{text: string, ended_by: string}[]} faults  All that are in force, each with a line.
 * @property {string} waiting  The line that is waiting, if any.
 * @property {Fates} fates
 * @property {Group[]} groups  Those that read the topic.
 * @property {Transaction[]} transactions  The open ones.
 * @property {boolean} coordinators_answer
 * @property {number} under_replicated  Partitions, of the whole cluster.
 * @property {number} offline
 * @property {Record<string, number>} traffic  Steady records a second, by their acks.
 * @property {number} members  Steady ones.
 * @property {number[][]} history  For each second its time, and what live_charts.js draws, or -1.
 * @property {number} steps_told  It changes when the feed has.
 * @property {Scene} scene
 *
 * @typedef {Lesson | Course | {kind: "live"}} Page
 */

export const isClient = (/** @type {Node} */ { kind }) =>
  !["broker", "controller", "coordinator"].includes(kind);

/** The first step that shows this entry, or else the last. @param {Run} run @param {number} entry */
export const stepShowing = ({ steps }, entry) =>
  steps.findIndex((step, i) => step.entry >= entry || i + 1 === steps.length);

/** @param {string} json @returns {Page} */
export function readPage(json) {
  const page = JSON.parse(json);
  const part = (/** @type {number} */ place) => page.parts[place];
  for (const run of page.runs ?? []) {
    for (const scene of run.steps.flatMap((/** @type {Step} */ at) => [at.scene, at.full_scene])) {
      for (const key of ["nodes", "partitions", "links"]) scene[key] = scene[key].map(part);
    }
    for (const frame of run.messages) frame.after = Math.max(0, stepShowing(run, frame.entry) - 1);
    const { labels, meanings } = run.verdict;
    const allWell = "Each record is stored once, as its producer was told.";
    run.steps.at(-1).text =
      meanings.join("\n") || (labels.length ? allWell : "No record was sent.");
  }
  return page;
}
