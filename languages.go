package prmeta

import "slices"

// This file holds the words that give a heading its topic: first whole headings, then the rules
// for English, and then a row for each language. headings.go applies the rules.

// exactHeadings are the questions of the best-known templates, and the headings
// whose words mislead.
var exactHeadings = map[topic][]string{
	always(SectionWhat): {
		"What this PR does / why we need it", "What this PR does and why we need it",
		"What does this PR do and why", "What does this MR do and why",
		"What changes were proposed in this pull request", "What is changed and how it works",
		"Changes proposed in this pull request",
	},
	weak(SectionWhat): {"Brief change log", "Brief changelog", "This PR", "In this PR", "This diff"},
	always(SectionWhy): {
		"Why are the changes needed", "Why we need it", "Why do we need it",
		"What problem does this PR solve",
	},
	always(SectionReviewerNotes): {
		"Special notes for your reviewer", "Special notes for your reviewers",
		"Special notes for reviewers", "Special notes for reviewer", "Special notes for the reviewer",
	},
	common(SectionReviewerNotes): {"Special notes", "For reviewers", "For the reviewer"},
	always(SectionIssues): {
		"Which issue(s) this PR fixes", "Which issues this PR fixes", "Which issue does this PR close",
		"Which issue(s) this PR is related to", "Which issues this PR is related to",
	},
	always(SectionType):        {"What type of PR is this"},
	common(SectionType):        {"This is a", "This PR is a", "My PR is a", "This change is a"},
	common(SectionReleaseNote): {"Notes de version"},
	common(SectionTesting):     {"How do we know it works"},
	always(SectionReleaseNote): {"Release note(s)", "Release notes"},
	topicUserFacing: {
		"Does this PR introduce a user-facing change", "Does this PR introduce any user-facing change",
		"Does this introduce a user-facing change", "Any user-facing change",
	},
	always(SectionDocs): {
		"Additional documentation e.g., KEPs (Kubernetes Enhancement Proposals), usage docs, etc.",
		"Additional documentation",
	},
}

// A headingRule gives its topic to a heading that has:
//   - a word of first;
//   - a word of second, unless that is empty;
//   - at most spare words that are in none of its lists and are not plain words.
//
// So {first: "release", second: "notes", spare: 1} fits "Draft of the release notes". The lists
// are single words, with white space between them.
type headingRule struct {
	topic
	first, second, also string
	spare               int
}

// maxHeadingWords is the most words that a heading with a topic may have.
const maxHeadingWords = 24

// These lists serve several rules. Each starts with a space, so that "+" can join them.
const (
	plainWords = ` a an the this these that your my our its of for in to on by with from is are was
		were be been being has have do does did it i you we s m ve any there here one please pr prs pull
		request requests mr patch commit brief short long detailed general main key proposed make made
		following optional mandatory required applicable if`

	aiWords      = " ai llm llms genai generative"
	changeWords  = " change changes changed"
	issueWords   = " issue issues ticket tickets jira"
	logWords     = " changelog changelogs relnotes"
	noteWords    = " note notes"
	reviewWords  = " reviewer reviewers review reviews reviewing"
	summaryWords = " summary summarize summarise description describe overview explanation explain"
	testWords    = " test tests testing tested qa"
	verifyWords  = ` verify verified verifying verification verifications validate validated validating
		validation`
	testCompanions = ` plan plans steps manual manually automated unit integration performed done run
		added new instructions results result cases coverage scenarios strategy evidence local locally
		details information related output acceptance areas regression notes summary` + changeWords
)

// englishHeadings are tried in order, so the narrower come first.
var englishHeadings = []headingRule{
	{
		topic: topicFormality, spare: maxHeadingWords,
		first: aiWords,
		second: `disclosure usage use used using assistance assisted generated generation tooling
			tools policy declaration statement`,
	},
	{
		topic: topicFormality, spare: 2,
		first: `license licence licensing cla dco legal authorship disclosure disclaimer
			attestation`,
	},
	{topic: topicFormality, first: "conflicts reviewers subscribers tags labels" + aiWords},
	{topic: topicRemark, spare: 1, first: "known open remaining", second: issueWords},
	{topic: topicRemark, spare: 3, first: "full upstream", second: logWords + noteWords},

	{
		topic: common(SectionChecklist), spare: maxHeadingWords,
		first: "checklist checklists checkmarks",
	},
	{topic: common(SectionChecklist), spare: 3, first: "check", second: "list self"},
	{
		topic: common(SectionChecklist), spare: 6,
		first:  "before pre tasks",
		second: "submitting submit submission merging merge requesting launch flight landing",
	},
	{topic: common(SectionChecklist), spare: 2, first: "definition", second: "done"},
	{
		topic: common(SectionChecklist), spare: 1,
		first:  "merge merging",
		second: "requirements criteria",
	},
	{
		topic: common(SectionChecklist),
		first: "checks tasks reminders confirmation confirmations",
		also:  "submitter author contributor maintainer final pre scope quality" + reviewWords,
	},

	{
		topic:  common(SectionCommitMessage),
		first:  "message",
		second: "commit squash",
		also:   "suggested squashed merge final",
	},
	{
		topic: common(SectionType),
		first: "type types kind kinds category categories nature",
		also:  `what which introduce introduces code contribution issue` + changeWords + logWords,
	},
	{topic: common(SectionBreaking), spare: 4, first: "breaking", second: changeWords},
	{
		topic: common(SectionBreaking),
		first: "breaking incompatible",
		also:  "backward backwards bc api" + changeWords,
	},
	{
		topic: common(SectionReleaseNote), spare: 2,
		first:  "release",
		second: noteWords,
		also:   "update needed" + summaryWords + changeWords,
	},
	{
		topic: common(SectionReleaseNote), spare: 1,
		first: logWords,
		also:  "entry entries user facing suggested message update needed" + summaryWords,
	},
	{topic: common(SectionReleaseNote), first: "change", second: "log", also: "entry entries"},
	{
		topic: topic{SectionReleaseNote, strengthCommon, true}, spare: 1,
		first:  "user users customer",
		second: "facing visible",
		also:   "introduce introduces" + changeWords,
	},
	{
		topic: common(SectionScreenshots), spare: 2,
		first: "screenshot screenshots screencast screencasts",
	},
	{
		topic: common(SectionScreenshots),
		first: "recording recordings video videos showcase demo demos visuals media images pictures",
		also:  "screen ui visual",
	},
	{
		topic: common(SectionReviewerNotes), spare: 2,
		first:  reviewWords,
		second: `instructions guide guidance how focus tips hints attention start information` + noteWords,
		also:   "special additional",
	},

	{
		topic: common(SectionTesting), spare: 5,
		first:  "how what",
		second: "checked" + testWords + verifyWords,
	},
	{topic: common(SectionTesting), spare: 1, first: testWords, also: testCompanions},
	{topic: common(SectionTesting), first: "proof" + verifyWords, also: testCompanions},

	{
		topic:  weak(SectionWhat),
		first:  "how bug bugs",
		second: "fix fixes fixed solve solved",
		also:   "issue problem",
	},
	{topic: topicRemark, spare: 3, first: "how", second: "to"},
	{
		topic:  weak(SectionWhy),
		first:  "current existing old",
		second: "behavior behaviour",
		also:   "what",
	},
	{topic: weak(SectionWhat), first: "new updated", second: "behavior behaviour", also: "what"},

	{
		topic: common(SectionWhy), spare: 4,
		first: "why motivation motivations rationale justification",
	},
	{topic: weak(SectionWhy), first: "issue bug", second: summaryWords},
	{
		topic: common(SectionIssues), spare: 1,
		first: issueWords,
		second: `related linked link links relevant fix fixes fixed close closes closed resolves
			resolved reference references referenced associated applicable target tracking
			number which addressed url`,
		also: "github what other parent",
	},
	{topic: common(SectionIssues), first: "asana trello linear notion", also: "task card story link"},
	{topic: common(SectionIssues), spare: 1, first: "work", second: "item items"},
	{topic: common(SectionIssues), first: "issues ticket tickets jira", also: "github"},
	{
		topic: weak(SectionIssues),
		first: "issue fixes closes resolves related relates reference references refs",
		also:  "work links",
	},
	{topic: weak(SectionDocs), spare: 3, first: "documentation docs", second: "require requires need needs"},
	{
		topic: weak(SectionDocs),
		first: "documentation documentations docs doc documented",
		also:  "update updates updated added additional needed impact sync user" + changeWords,
	},

	{topic: weak(SectionWhy), first: "what", second: "solves solving"},
	{topic: common(SectionWhy), first: "context", also: "background business want provide" + changeWords},
	{
		topic: weak(SectionWhy),
		first: `problem problems background purpose objective objectives goal goals aim reason
			reasons reasoning intent cause symptom symptoms bug broken wrong`,
		also: `what which root statement analysis solve solves solved solving address addresses
			addressed fix fixes trying` + summaryWords + changeWords,
	},

	{topic: weak(SectionWhat), first: "explanation"},
	{
		topic: common(SectionWhat), spare: 1,
		first: "tldr tl;dr abstract introduction" + summaryWords,
		also:  "what how fixed fixes work approach solution implementation high level" + changeWords,
	},
	{
		topic: common(SectionWhat),
		first: "what about",
		also: `feature doing done new included include introduced implement implements implemented add
			adds added fix fixes fixed accomplish code` + changeWords,
	},
	{
		topic: weak(SectionWhat),
		first: `solution solutions approach fix implementation implemented details detail
			modification modifications resolution proposal how` + changeWords,
		also: "works work how technical code list included applied",
	},

	{
		topic: topicRemark, spare: 2,
		first: `additional other misc before after impact risk risks links benchmark benchmarks
			results performance todo todos scope alternatives example examples usage
			compatibility migration deployment rollout rollback security limitations caveats
			drawbacks follow future next stack reproduce reproduction repro environment logs
			files` + noteWords,
	},
}

// A language holds the words that are known in one language. Only its name and headings are
// required.
type language struct {
	name string

	// Headings are matched word by word, so these lists are single words with white space
	// between them. In a script with no spaces, a word is any term of a few characters.
	headings     []headingRule // tried in order, so the narrower come first
	plain        string        // words that may stand in any heading
	conjunctions string        // words that join two subjects in one

	// These are phrases, with commas between them.
	nones         string // whole answers that mean "none"
	prompts       string // openings of a request that only a template makes
	promptEndings string // or its endings
	pledges       string // openings of a task like "I have read the guide"
}

// languages are tried in order, and English must be first.
var languages = []language{
	{
		name: "English", headings: englishHeadings, plain: plainWords, conjunctions: "and or",
		nones: `none, no, n/a, na, release-note-none, no release note, no release notes,
			no changelog, no changelog entry, not applicable, not needed, not required`,
		pledges: "have you, did you", // the rest are in englishPledges
	},
	{
		name: "Chinese",
		headings: headingTerms{
			checklist:   "检查清单 檢查清單 检查列表 检查项 檢查項 自查 自检 自我檢查 自查清单 自检清单",
			typ:         "类型 類型 性质",
			breaking:    "破坏性 破壞性",
			note:        "更新日志 更新日誌 变更日志 发布说明",
			screenshots: "截图 截圖 录屏 錄影 演示",
			reviewer:    "审查者 審查者",
			testing:     "测试 測試 验证 驗證 验收",
			issues:      "議題 單號 问题追踪 相关问题",
			docs:        "文档",
			why:         "为什么 為什麼 动机 動機 原因",
			background:  "背景 目的 问题陈述 问题描述",
			what:        "描述 概述 摘要 简介 说明 說明 做了什么 做了什麼 做什麼 改了什么 改了什麼",
			changes:     "变更 變更 改动 改動 更改 变动 變動 修改 详情 詳情 解决方案",
			remark:      "备注 備註 其他 附加信息 影响 影響 风险 回滚 注意事项 注意事項 已知问题",
		}.rules(pair(weak(SectionWhy), "解决 解決", "问题 問題")),
		plain: `的 这个 這個 本次 此 本 是 给 了 哪些 什么 相关 相關 关联 關聯 主要 内容 內容 方式 步骤
			环境 環境 记录 范围 範圍 如何 怎么 怎麼 屏幕 螢幕 畫面 額外 拉取请求 可选 必填`,
		conjunctions: "和 与 與 或",
		nones:        "无, 無, 暂无, 不适用, 不適用, 无需更新日志",
		prompts:      "请描述, 請描述, 请简要, 請簡要, 请详细描述, 请填写, 請填寫, 请勾选, 請勾選, 请在此处",
		pledges:      "我已, 我的代码, 我的程式碼, 我的变更, 我的變更, 我的更改",
	},
	{
		name: "Japanese",
		headings: headingTerms{
			checklist:   "チェックリスト 確認事項",
			typ:         "種別 種類 タイプ カテゴリ",
			breaking:    "破壊的",
			note:        "リリースノート",
			screenshots: "スクリーンショット キャプチャ デモ",
			reviewer:    "レビュアー レビュワー レビューア レビューしてほしい",
			testing:     "テスト 動作確認 検証 確認手順 確認方法 確認したこと",
			issues:      "チケット 関連課題",
			docs:        "ドキュメント",
			why:         "なぜ 動機 理由",
			background:  "背景 目的",
			what:        "概要 やったこと 何をしたか 何を変えたか 何を変えるか 何が変わるか",
			changes:     "変更 対応内容 実装内容 修正内容 詳細",
			remark:      "その他 備考 補足 注意事項 影響 参考 リスク やらないこと やっていないこと 対象外",
		}.rules(pair(common(SectionReviewerNotes), "レビュー", "観点 ポイント")),
		plain: `の へ を に で が は か この プルリク プルリクエスト 関連 関連する に関する 対象 主な 内容
			作業 方法 手順 範囲 情報 資料 点 メモ 手動 必須 あれば`,
		conjunctions:  "と や および 及び または",
		nones:         "なし, 無し, 特になし, 該当なし, 不要",
		promptEndings: "記載してください, 記述してください, 記入してください, 説明してください, 書いてください",
	},
	{
		name: "Korean",
		headings: headingTerms{
			checklist:   "체크리스트 점검",
			typ:         "유형 타입",
			screenshots: "스크린샷 데모 캡처",
			reviewer:    "리뷰어 리뷰어에게",
			testing:     "테스트 테스트했나 확인했나 검증",
			issues:      "이슈 티켓",
			docs:        "문서",
			why:         "왜 이유 동기",
			background:  "배경 목적 문제",
			what:        "요약 개요 무엇을",
			changes:     "변경 설명",
			remark:      "기타 참고 영향 리스크 롤백 질문사항",
		}.rules(
			pair(common(SectionReleaseNote), "릴리스 릴리즈", "노트"),
			pair(common(SectionReviewerNotes), "리뷰", "요구사항 포인트"),
			headingRule{topic: common(SectionWhat), first: "작업", second: "내용"},
		),
		plain: `이 이번 해당 관련 관련된 연관 연관된 주요 핵심 상세 작업 내용 사항 방법 결과 범위 자료
			어떻게 목록 번호 완료 여부 선택 필수`,
		conjunctions: "및 또는",
		nones:        "없음, 없습니다, 해당 없음, 해당없음",
		promptEndings: `작성해주세요, 작성해 주세요, 적어주세요, 적어 주세요, 설명해주세요, 설명해 주세요,
			첨부해주세요, 첨부해 주세요, 작성하세요`,
	},
	{
		name: "Spanish",
		headings: headingTerms{
			checklist:   "comprobaciones",
			typ:         "tipo tipos",
			breaking:    "incompatibles",
			screenshots: "captura capturas",
			reviewer:    "revisor revisores revisarlo",
			testing:     "pruebas probar probarlo probado probados probó probé comprobado validación",
			issues:      "issue issues ticket incidencias",
			docs:        "documentación documentacion",
			why:         "motivación motivacion motivo contexto",
			background:  "problema propósito objetivo",
			what:        "descripción descripcion resumen",
			changes:     "cambio cambios solución solucion detalles",
			remark:      "notas comentarios información informacion referencias enlaces riesgos otros",
		}.rules(
			pair(common(SectionChecklist), "lista", "verificación verificacion comprobación"),
			pair(common(SectionReleaseNote), "notas", "versión lanzamiento"),
			pair(topicRemark, "contexto", "adicional"),
			pair(common(SectionWhy), "por", "qué"),
			pair(common(SectionWhat), "qué", "hace cambia hizo"),
		),
		plain: `el la los las lo de del a en para este esta esto se ha has sido ser puede es cómo como
			cuál cual qué si aplica aplicable opcional obligatorio relacionado relacionados relacionadas
			realizados realizadas propuesta principales adicional adicionales pantalla instrucciones`,
		conjunctions: "y o",
		nones:        "ninguno, ninguna, no aplica",
		prompts:      "por favor describe, por favor incluye, por favor explica, describe brevemente",
		pledges:      "he leído, he realizado, he revisado, mi código, mis cambios",
	},
	{
		name: "Portuguese",
		headings: headingTerms{
			typ:         "tipo tipos",
			screenshots: "captura capturas",
			reviewer:    "revisor revisores",
			testing:     "teste testes testar testado testados testadas",
			issues:      "issue issues tarefa ticket",
			docs:        "documentação documentacao",
			why:         "motivação motivacao motivo contexto",
			background:  "objetivo problema",
			what:        "descrição descricao resumo",
			changes:     "mudança mudanças mudancas alteração alterações alteracoes solução solucao detalhes",
			remark:      "notas observações observacoes informações referências risco riscos impacto impactos",
		}.rules(
			pair(common(SectionChecklist), "lista", "verificação verificacao controle"),
			pair(common(SectionReleaseNote), "notas", "release versão lançamento"),
			pair(common(SectionTesting), "como", "verificar verificado validar validado"),
			pair(topicRemark, "contexto", "adicional"),
			pair(common(SectionWhy), "por", "quê que"),
			pair(common(SectionWhat), "que", "feito faz muda mudou"),
		),
		plain: `o a os as de do da dos das na no em para este esta esse essa isso foi foram como se houver
			aplicável opcional relacionada relacionadas realizados realizadas executados propostas
			principais detalhada adicional adicionais possíveis tela`,
		conjunctions: "e ou",
		nones:        "nenhum, nenhuma, nada, não, não aplicável, nao aplicavel, não se aplica",
		prompts:      "descreva, forneça, por favor descreva, por favor inclua, por favor explique",
		pledges:      "meu código, minhas alterações, eu revisei, eu li",
	},
	{
		name: "French",
		headings: headingTerms{
			checklist:  "check-list vérifications",
			typ:        "type",
			breaking:   "cassant cassants",
			reviewer:   "reviewer reviewers relecteur relecteurs",
			testing:    "test tests tester testé",
			issues:     "issue issues ticket tickets",
			docs:       "documentation",
			why:        "pourquoi motivation contexte",
			background: "objectif problème",
			what:       "description résumé quoi",
			changes:    "changement changements modification modifications solution",
			remark:     "notes remarques informations commentaires autre impact risques limites liens",
		}.rules(
			pair(common(SectionChecklist), "liste", "vérification verification contrôle"),
			pair(common(SectionScreenshots), "capture captures", "écran ecran"),
			pair(common(SectionIssues), "problème problèmes", "connexe connexes associé associés lié liés"),
			pair(common(SectionWhat), "que qui", "change fait"),
		),
		plain: `le la les l de du des d un une en pour ce cette cela vos t il été est quel comment si
			optionnel obligatoire apportés apportées apportée résolu proposés effectués principaux lié liée liées liés
			lien plan supplémentaires complémentaires utiles`,
		conjunctions: "et ou",
		nones:        "aucun, aucune, non, néant, sans objet",
		prompts:      "décrivez, expliquez, veuillez décrire, veuillez inclure, merci de décrire, cochez",
		pledges:      "j'ai lu, mon code, mes changements",
	},
	{
		name: "German",
		headings: headingTerms{
			checklist:  "checkliste",
			typ:        "typ änderungstyp änderungsart",
			note:       "versionshinweise änderungsprotokoll",
			reviewer:   "reviewer reviewerinnen",
			testing:    "tests testen getestet testnachweis geprüft",
			issues:     "issue issues ticket tickets",
			docs:       "dokumentation",
			why:        "warum motivation kontext begründung",
			background: "hintergrund ziel problem",
			what:       "beschreibung änderungsbeschreibung kurzbeschreibung zusammenfassung",
			changes:    "änderung änderungen aenderungen umsetzung lösung",
			remark:     "hinweise notizen informationen risiken einschränkungen auswirkungen sonstiges",
		}.rules(
			pair(common(SectionType), "art", "änderung änderungen"),
			pair(common(SectionWhat), "was", "ändert geändert gemacht"),
		),
		plain: `der die das den des dieser diese für sich wird wurde wie bitte falls zutreffend nötig
			relevante verwandte zugehörige verknüpfte zusätzliche weitere`,
		conjunctions: "und oder sowie",
		nones:        "keine, nein, entfällt",
		prompts:      "bitte beschreibe, bitte beschreiben sie, beschreiben sie, zutreffendes ankreuzen",
		pledges:      "mein code",
	},
	{
		name: "Russian",
		headings: headingTerms{
			checklist:   "чеклист чек-лист",
			typ:         "тип типы",
			breaking:    "ломающие критические",
			note:        "чейнджлог",
			screenshots: "скриншоты демонстрация медиа",
			reviewer:    "ревьюера ревьюеру ревьюеров",
			testing: `тесты тестирование тестирования тестировалось протестировано протестировать проверка
				проверить проверено`,
			issues:     "issue issues",
			docs:       "документация",
			why:        "зачем почему мотивация контекст причина",
			background: "цель проблема",
			what:       "описание",
			changes:    "изменения изменений детали решение",
			remark:     "информация заметки примечания риск риски",
		}.rules(
			pair(common(SectionIssues), "связанные", "задачи"),
			pair(common(SectionWhat), "что", "сделано изменено меняется"),
		),
		plain: `для на в к по это этот было как пр если применимо есть нужно краткое связанные связанный
			соответствующие технические инструкции дополнительная`,
		conjunctions: "и или",
		nones:        "нет, отсутствует, не требуется",
		prompts:      "опишите, кратко опишите, подробно опишите, перечислите, укажите, отметьте",
		pledges:      "мой код, я прочитал",
	},
}

const english = 0 // its index in languages

// headingTerms is the short way to write a language's rules: the words that give each kind by
// themselves.
type headingTerms struct {
	checklist, typ, breaking, note, screenshots, reviewer, testing, issues, docs string

	why        string // surely the reason, like "Motivation"
	background string // the reason, but often a subheading, like "Problem"
	what       string // surely the description, like "Summary"
	changes    string // the description, but often a subheading, like "Changes"
	remark     string // not the description, like "Notes"
}

// rules returns a language's rules: first the given pairs, which are narrower, and then one for
// each list of t. The words for "summary" and "changes" are allowed in all of them, as in
// "Summary of the tests".
func (t headingTerms) rules(pairs ...headingRule) []headingRule {
	rules := slices.Concat(pairs, []headingRule{
		{topic: common(SectionChecklist), first: t.checklist, spare: 4},
		{topic: common(SectionType), first: t.typ},
		{topic: common(SectionBreaking), first: t.breaking, spare: 1},
		{topic: common(SectionReleaseNote), first: t.note, spare: 1},
		{topic: common(SectionScreenshots), first: t.screenshots, spare: 1},
		{topic: common(SectionReviewerNotes), first: t.reviewer, spare: 2},
		{topic: common(SectionTesting), first: t.testing, spare: 1},
		{topic: common(SectionIssues), first: t.issues, spare: 1},
		{topic: weak(SectionDocs), first: t.docs},
		{topic: common(SectionWhy), first: t.why, spare: 2},
		{topic: weak(SectionWhy), first: t.background},
		{topic: topicRemark, first: t.remark, spare: 1},
		{topic: common(SectionWhat), first: t.what, spare: 1},
		{topic: weak(SectionWhat), first: t.changes},
	})
	for i := range rules {
		rules[i].also += " " + t.what + " " + t.changes
	}
	return rules
}

// pair returns the rule for a heading that has a word of each list.
func pair(t topic, first, second string) headingRule {
	return headingRule{topic: t, first: first, second: second, spare: 1}
}

var (
	nones         = inAllLanguages(func(l *language) string { return l.nones })
	prompts       = inAllLanguages(func(l *language) string { return l.prompts })
	promptEndings = inAllLanguages(func(l *language) string { return l.promptEndings })
	pledges       = inAllLanguages(func(l *language) string { return l.pledges })
)

// inAllLanguages returns the set of the phrases that list has in any language.
func inAllLanguages(list func(*language) string) *wordSet {
	return words(convert(languages, list)...)
}
