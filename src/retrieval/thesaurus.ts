/** Terms that a question and a document may use for the same thing, and the verb forms that stemming does not join. */
import { keyOf } from "./terms.ts"

/** A semicolon or a line's end closes a group. Function words are not compared, so "set up" would mean only "set". */
const SYNONYMS = `
employee, workforce, headcount, staff, personnel, worker, people employed, team member, colleague, human capital
auditor, accounting firm, audit firm, independent accountant; ceo, chief executive, managing director, boss
cfo, chief financial officer, finance director, finance chief; coo, chief operating officer; chairman, chair, chairperson
executive, officer, senior management, leadership; board, director, trustee; founded, established, incorporated, formed
headquarters, head office, principal executive office, headquartered, registered office, main office
company, corporation, firm, registrant, issuer; subsidiary, affiliate; segment, division, business unit, line of business
shareholder, stockholder, shareowner, holder of record, investor; share, stock, equity; ticker, trading symbol, symbol
stock exchange, stock market, exchange registered, listed, traded; market cap, market capitalization, market value
revenue, sales, turnover, top line; profit, net income, earnings, bottom line; loss, deficit
gross profit, gross margin, cost of sales, cost of goods sold, cost of products sold, cost of revenue
operating income, operating profit, income from operations, ebit; eps, earnings per share, income per share
cogs, cost of sales, cost of goods sold, cost of products sold, cost of revenue; expense, cost, spending, spent, expenditure, outlay
capex, capital expenditure, capital spending, purchases of property, additions to property
ppe, fixed assets, property plant and equipment, property and equipment; r&d, research and development
sg&a, overhead, general and administrative; depreciation, amortization; impairment, write down, write off
debt, borrowing, loan, indebtedness, notes payable; bond, notes, debenture; liability, obligation, owe
credit line, credit facility, revolver, revolving credit, line of credit; lender, creditor; borrower, debtor, obligor
buyback, buy back, bought back, repurchase, treasury stock; dividend, payout, distribution; inventory, stock on hand
receivable, owed by customers; payable, owed to suppliers; net worth, book value, shareholders equity, stockholders equity
balance sheet, financial position; income statement, statement of operations, statement of earnings, profit and loss
operating cash flow, cash from operations, operating activities; liquidity, cash on hand, cash equivalents
backlog, order book, unfilled orders, remaining performance obligation; deferred revenue, unearned revenue
acquisition, acquire, takeover, merger, business combination, bought; divestiture, disposal, spin off, sold
restructuring, reorganization, layoff, job cuts, severance, redundancy; bankruptcy, insolvency, liquidation
pay, salary, wage, compensation, remuneration; bonus, incentive; pension, retiree, postretirement, retirement plan, defined benefit
stock compensation, share based, stock based, equity award; union, collective bargaining, organized labor
forecast, outlook, guidance, projection, expect; budget, appropriation, funding; grant, subsidy; donation, contribution, gift
customer, client, buyer, purchaser, consumer; supplier, vendor, provider, contractor; competitor, rival, competition, compete
subscriber, member, user; store, shop, outlet, retail location; factory, plant, manufacturing facility
property, premises, real estate, facility, building; floor space, square feet, square meters; warehouse, distribution center
advertising, marketing, promotion; brand, trademark, trade name; patent, intellectual property; product, offering, goods
foreign, international, overseas, abroad; domestic, united states; region, geographic, territory; country, nation
currency, foreign exchange, exchange rate, fx; hedge, derivative, swap; tax, levy, duty; credit rating, debt rating
fiscal year, financial year, year ended; annual, yearly, per year, per annum; tax id, employer identification, ein
price, fee, charge, tariff; discount, rebate; refund, reimburse, money back; invoice, bill; deposit, down payment
rent, lease; landlord, lessor; tenant, lessee; insurance, coverage; deductible, excess; collateral, security interest, pledge
lawsuit, litigation, court case, sued, legal action, legal proceeding, legal dispute, legal battle, legal matter, legal case, legal claim
plaintiff, claimant; defendant, respondent
lawyer, attorney, counsel, law firm, solicitor; judge, justice; ruling, judgment, verdict, decision, holding
contract, agreement; clause, provision; party, signatory, counterparty; signed, executed; amend, modify, revise
governing law, applicable law, choice of law; jurisdiction, venue, forum; dispute, arbitration
terminate, cancel, rescind; expire, expiry, maturity, end date, termination date; renew, extend, extension
start date, effective date, commencement; deadline, due date; duration, term, period, length
breach, default, violation, infringement; penalty, fine, sanction, damages; indemnify, hold harmless; waive, exempt
warranty, guarantee; confidential, secret, non disclosure; assign, transfer; force majeure, act of god; covenant, undertaking
law, statute, legislation, act; regulation, rule; regulator, authority, agency, supervisor; license, permit, authorization
allow, permit, authorize; prohibit, forbid, ban; require, mandatory, must, prerequisite; comply, conform, adhere
consent, approval, permission; notice, notify, inform; eligible, qualify, entitled; privacy, data protection, personal data
author, written, writer; publisher, published, press; title, name; edition, version, release, revision
summary, abstract, overview; conclusion, finding, result, outcome; reference, bibliography, citation, works cited
appendix, annex, exhibit, schedule; acknowledgment, thanks; funded, sponsor; copyright, rights reserved
method, methodology, approach, procedure, technique; goal, objective, aim, purpose, mission, target; strategy, plan
survey, poll, questionnaire; participant, respondent, subject, sample size; dataset, corpus, benchmark; experiment, trial, study
limitation, drawback, weakness, shortcoming, disadvantage; advantage, benefit, strength; risk, threat, hazard, danger
recommend, suggest, advise; evaluate, assess, measure; accuracy, precision; baseline, comparison; cause, reason, driver
increase, rise, grow, growth, gain, higher; decrease, decline, fall, drop, reduce, lower; effect, impact, consequence
maximum, max, limit, cap, ceiling, exceed; minimum, min; average, mean; total, aggregate, overall
percent, percentage, proportion; largest, biggest, principal, major; begin, start, commence, launch; end, finish, complete
address, located, location, situated; phone, telephone, tel, hotline; email, e mail; website, web site, url, www, homepage
contact, support, customer service, help desk; manufacturer, maker, manufactured; buy, purchase; ship, deliver
weight, mass, weigh, heavy; size, dimension, height, width; speed, velocity, throughput; capacity, volume; range, distance
temperature, heat, degrees; humidity, moisture; waterproof, water resistant; noise, sound level; color, colour
voltage, volt, power supply; wattage, watt, power consumption; battery life, operating time, runtime; charge, recharge
screen, display, monitor; button, key; port, connector, jack, socket; cable, cord, wire; light, lamp, bulb, indicator, led
enable, activate; turn off, power off, switch off, shut down, disable, deactivate
restart, reboot; reset, restore, factory settings, initialize; install, setup; update, upgrade; pair, connect, link
delete, remove, erase, uninstall; setting, configuration, option, preference, parameter; save, store
error, fault, failure, problem, malfunction, bug; fix, repair, troubleshoot, solve; maintain, maintenance, servicing, care
clean, wash, wipe; replace, change, swap; dispose, discard, recycle, throw away; warning, caution, precaution, safety
accessory, supplied items, included items, package contents; specification, specs, technical data; feature, function, capability
password, passcode, pin, credentials; login, authenticate; encrypt, cipher; permission, access control, privilege
memory, ram; storage, disk; processor, cpu, chip; operating system, os, platform; app, application, program, software
wifi, wi fi, wlan, wireless; latency, delay, response time; uptime, availability; folder, directory; compatible, supported
hack, cyberattack, cybersecurity, data breach, security incident; picture, photo, image; video, movie, film; music, audio, song
doctor, physician, clinician; drug, medicine, medication; disease, illness, disorder; side effect, adverse event, adverse reaction
dose, dosage; treatment, therapy; death, mortality, fatality, died; injury, accident; pandemic, covid, coronavirus
emissions, greenhouse gas, carbon, co2; climate, global warming; sustainability, esg, environmental; energy, electricity, power
car, vehicle, automobile; plane, aircraft, airplane; fuel, gasoline, petrol; trip, travel, journey; passenger, rider, ridership
child, kid, minor; woman, women, female; man, men, male; elderly, older, senior; population, resident, inhabitant
home, house, household, dwelling; city, town, municipality; student, pupil, learner; teacher, instructor, faculty, professor
university, college, institution; course, class, module; exam, test, assessment; grade, score, mark; job, employment, occupation
hire, recruit, appoint; resign, quit, step down, retire; vacation, holiday, leave, time off; meeting, conference, session
vote, ballot, election; opinion, view, attitude; choose, select, pick; need, require; help, assist, aid; type, kind, category
`
const VERB_FORMS = `
pay, paid, payment; sell, sold; buy, bought; spend, spent; hold, held; build, built; make, made; lend, lent
grow, grew, grown; rise, rose, risen; fall, fell, fallen; lead, led; lose, lost; win, won; write, wrote, written
begin, began, begun; give, gave, given; take, took, taken; send, sent; drive, drove, driven; draw, drew, drawn
`

/**
 * Gives a group for each term of the table that a text has. The groups of a word with several meanings become one, so
 * that it counts once, and the "cost" in "cost of sales" is not looked up alone.
 */
const lookUpIn = (table: string): ((text: string) => Array<Array<string>>) => {
  const groups = table
    .trim()
    .split(/; |\n/)
    .map((group) => new Map(group.split(", ").map((term) => [keyOf(term), term])))
  const keys = [...new Set(groups.flatMap((group) => [...group.keys()]))]
  return (text) => {
    const said = keyOf(text)
    const found = keys.filter((key) => said.includes(key))
    const merged = found
      .filter((key) => !found.some((longer) => longer !== key && longer.includes(key)))
      .map((key) => [...new Map(groups.flatMap((group) => (group.has(key) ? [...group] : []))).values()])
    return [...new Map(merged.map((group) => [group.join(), group])).values()]
  }
}

export const synonymsIn: (text: string) => Array<Array<string>> = lookUpIn(SYNONYMS)
export const verbFormsIn: (text: string) => Array<Array<string>> = lookUpIn(VERB_FORMS)
